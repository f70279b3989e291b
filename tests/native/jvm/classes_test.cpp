#include <iterator>

#include "classfile/class_file.h"
#include "classfile/dynamic/assembler.h"
#include "jvm/interpreting.h"
#include "jvm/loading/jvmti_support.h"
#include "support/refusal.h"

namespace sunda::test {
namespace {

using enum Bytecode;

const Instruction& first(const Method& method, Bytecode op) {
  return method.code()->instructions.at(pc_of(method, op));
}

const Method* callee(const Method& method, Bytecode op) {
  return method.pool().method(first(method, op).operand);
}

std::string selected_owner(const Class& receiver, const Method& resolved) {
  const Method* selected = receiver.select(resolved);
  return selected == nullptr ? "none" : selected->owner->name;
}

TEST(Classes, DescribesAClassWithoutInitialisingIt) {
  const JavaProgram program(R"java(
    @SuppressWarnings({"deprecation", "removal"})
    class A { long first; static int shared = Integer.parseInt("1"); protected void finalize() {} }
    final class B extends A implements Runnable { volatile byte second; public native void run(); })java");
  const Class& b = program.klass("B");
  EXPECT_EQ(b.source_file, "Test.java");
  EXPECT_TRUE(b.flags.is_final() && b.has_finalizer && !b.is_jdk);
  EXPECT_EQ(b.super, &program.klass("A"));
  EXPECT_EQ(b.interfaces, std::vector{&boot_class("java/lang/Runnable")});
  ASSERT_EQ(b.instance_fields(), (std::vector{b.find_field("first"), b.find_field("second")}));
  EXPECT_TRUE(b.find_field("second")->flags.is_volatile());
  EXPECT_GT(b.offset_of(*b.find_field("second")), 0);
  EXPECT_GT(b.super->offset_of(*b.find_field("shared")), 0);
  EXPECT_EQ(program.method("B", "run").code(), nullptr);
  EXPECT_NE(program.method("A", "<clinit>").code(), nullptr);
  EXPECT_EQ(b.resolve("LMissing;"), nullptr);
  EXPECT_FALSE(b.super->is_initialized());
  EXPECT_THROW(boot_class("Missing"), Refusal);
}

TEST(Classes, RelatesArrays) {
  test_env();
  const Class& strings = boot_class("[[Ljava/lang/String;");
  for (const char* name : {"[Ljava/lang/Object;", "[[Ljava/lang/Comparable;",
                           "[Ljava/lang/Cloneable;", "java/io/Serializable", "java/lang/Object"}) {
    EXPECT_TRUE(strings.is_subtype_of(boot_class(name))) << name;
    EXPECT_FALSE(boot_class(name).flags.is_final()) << name;
  }
  EXPECT_FALSE(boot_class("[I").is_subtype_of(boot_class("[Ljava/lang/Object;")));
  EXPECT_EQ(boot_class("[I").element, Kind::kInt);
  EXPECT_EQ(strings.component->component, &boot_class("java/lang/String"));
}

TEST(Classes, InitialisesOnlyWhatNoProgramCouldNotice) {
  const JavaProgram program(R"java(
    interface Constants { Object X = new Object(); }
    interface Defaults { Object Y = new Object(); default void m() {} }
    class Plain implements Constants {}
    class Loud { static { System.nanoTime(); } }
    class Heir extends Loud {}
    class User implements Defaults {})java");
  EXPECT_TRUE(program.klass("Plain").initialize_if_invisible());
  for (const char* name : {"Constants", "Loud", "Heir", "User"}) {
    EXPECT_FALSE(program.klass(name).initialize_if_invisible()) << name;
  }
  EXPECT_TRUE(boot_class("java/lang/Short$ShortCache").initialize_if_invisible());
  EXPECT_FALSE(boot_class("java/util/Currency").initialize_if_invisible());
}

TEST(Classes, SelectsAsTheJvmDoes) {
  const JavaProgram program(R"java(
    interface Top { default void m() {} }
    interface Left extends Top {}
    interface Right extends Top { default void m() {} }
    interface Again extends Right { void m(); }
    class Diamond implements Left, Right {}
    abstract class Unfinished implements Again {})java");
  program.compile(
      {{"A.java", "package p; public class A { void m() {} }"},
       {"Wider.java", "package p; public class Wider extends A { public void m() {} }"},
       {"Other.java", "package q; public class Other extends p.A { public void m() {} }"},
       {"Far.java", "package q; public class Far extends p.Wider { public void m() {} }"}});
  const Method& top = program.method("Top", "m");
  EXPECT_EQ(selected_owner(program.klass("Diamond"), top), "Right");
  EXPECT_EQ(selected_owner(program.klass("Unfinished"), top), "none");
  EXPECT_EQ(selected_owner(program.klass("p/A"), top), "none");
  EXPECT_EQ(selected_owner(program.klass("q/Other"), program.method("p/A", "m")), "p/A");
  EXPECT_EQ(selected_owner(program.klass("q/Far"), program.method("p/A", "m")), "q/Far");
}

TEST(Classes, LinksSuperCallsArrayClonesAndPolymorphicCalls) {
  const JavaProgram program(R"java(
    class Middle {}
    class T extends Middle {
      String up() { return super.toString(); }
      Object copy(int[] a) { return a.clone(); }
      long handle(java.lang.invoke.MethodHandle h) throws Throwable { return (long) h.invokeExact(1.5); }
    })java");
  program.compile({{"Middle.java", "class Middle { public String toString() { return \"\"; } }"}});
  EXPECT_EQ(callee(program.method("T", "up"), kInvokeSpecial),
            &program.method("Middle", "toString"));
  const Method* clone = callee(program.method("T", "copy"), kInvokeVirtual);
  ASSERT_NE(clone, nullptr);
  EXPECT_EQ(selected_owner(boot_class("[I"), *clone), "java/lang/Object");
  EXPECT_EQ(callee(program.method("T", "handle"), kInvokeVirtual)->descriptor, "(D)J");
}

TEST(Classes, ReadsALambdasClass) {
  for (const char* release : {"8", "17"}) {
    const JavaProgram program(R"java(
      class T {
        int base = 40;
        java.util.function.IntUnaryOperator add(int n) { return x -> base + n + x; }
        static Object make() { return new T().add(1); }
      })java",
                              {"--release", release});
    JvmHeap heap;
    Object lambda = heap.hold(program.call("T", "make").object);
    const Class& klass = heap.class_of(lambda);
    EXPECT_EQ(heap.read_bits(lambda, *klass.instance_fields().at(1)), 1);
    const Method* apply = klass.declared_method("applyAsInt", "(I)I");
    ASSERT_TRUE(apply->is_hidden && apply->code() != nullptr);
    EXPECT_EQ(apply->pool().field(first(*apply, kGetField).operand)->owner, &klass);
    const ResumedFrame frame{apply, 0, {{.object = static_cast<jobject>(lambda)}, {1}}};
    EXPECT_EQ(resume(test_env(), {&frame, 1}).bits, 42);
  }
}

TEST(Classes, LinksEverySymbolOfSomeJdkClasses) {
  test_env();
  for (const char* name :
       {"java/lang/String", "java/lang/invoke/VarHandle", "java/util/HashMap",
        "java/util/stream/IntPipeline", "java/util/concurrent/atomic/Striped64"}) {
    for (const Method* method : as_loaded(boot_class(name)).methods()) {
      if (method->flags.is_native() || method->flags.is_abstract()) continue;
      SCOPED_TRACE(std::string(name) + "." + method->name);
      ASSERT_NE(method->code(), nullptr);
      const Pool& pool = method->pool();
      for (const Instruction& instruction : method->code()->instructions) {
        const Bytecode op = instruction.op;
        const int entry = instruction.operand;
        const void* symbol = method;
        if (op >= kGetStatic && op <= kPutField) symbol = pool.field(entry);
        if (op >= kInvokeVirtual && op <= kInvokeStatic) symbol = pool.method(entry);
        if (op == kInvokeDynamic) symbol = pool.expand_dynamic(entry);
        if (op == kNew || op == kCheckCast || op == kInstanceOf) symbol = pool.klass(entry);
        if (op == kNewArray) symbol = pool.array_class(instruction);
        if (op == kLdc) symbol = pool.constant(entry);
        EXPECT_NE(symbol, nullptr) << "line " << instruction.line;
      }
    }
  }
}

TEST(Classes, RejectsACallSiteWithTooFewArguments) {
  test_env();
  Assembler code(as_loaded(boot_class("java/lang/String")), "equals", "(Ljava/lang/Object;)Z");
  code.load_parameter(0);
  EXPECT_THROW(code.load_parameter(1), ClassFormatError);
}

void redefine(const JavaProgram& program, const std::string& name) {
  std::ifstream file(program.folder() / (name + ".class"), std::ios::binary);
  const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
  const OwnedJvmti agent = new_jvmti();
  jvmtiCapabilities wanted = no_capabilities();
  wanted.can_redefine_classes = 1;
  check_jvmti(agent->AddCapabilities(&wanted), "AddCapabilities");
  const jvmtiClassDefinition definition{jni_class(program.klass(name)),
                                        static_cast<jint>(bytes.size()), bytes.data()};
  check_jvmti(agent->RedefineClasses(1, &definition), "RedefineClasses");
}

TEST(Classes, NoticesARedefinition) {
  const JavaProgram program(R"java(
    class A { static int get() { return 1; } }
    class T { static int run() { return A.get(); } })java");
  const uint64_t epoch = code_epoch(test_env());
  const Method* before = callee(program.method("T", "run"), kInvokeStatic);
  ASSERT_EQ(first(*before, kConst).bits, 1);
  program.compile({{"A.java", "class A { int refused; static int get() { return 3; } }"}});
  EXPECT_THROW(redefine(program, "A"), Refusal);
  EXPECT_EQ(code_epoch(test_env()), epoch);

  program.compile({{"A.java", "class A { static int get() { return 2; } }"}});
  redefine(program, "A");
  EXPECT_NE(code_epoch(test_env()), epoch);
  EXPECT_EQ(first(*callee(program.method("T", "run"), kInvokeStatic), kConst).bits, 2);
  EXPECT_EQ(first(*before, kConst).bits, 1);
}

/// Stands in for an agent such as JaCoCo: it changes the string "before" to "after!".
void JNICALL patch_string(jvmtiEnv* agent, JNIEnv* /*env*/, jclass /*redefined*/,
                          jobject /*loader*/, const char* name, jobject /*domain*/, jint size,
                          const unsigned char* data, jint* new_size, unsigned char** new_data) {
  if (name == nullptr || std::string_view(name) != "Patched") return;
  std::string bytes(data, data + size);
  bytes.replace(bytes.find("before"), 6, "after!");
  agent->Allocate(size, new_data);
  std::ranges::copy(bytes, *new_data);
  *new_size = size;
}

TEST(Classes, SeesTheChangesOfALaterAgent) {
  const JavaProgram program(
      R"java(class Patched { static String run() { return "before"; } })java");
  ASSERT_NE(boot_class("java/lang/Math").declared_method("abs", "(I)I")->code(), nullptr);
  const OwnedJvmti agent = new_jvmti();
  set_class_file_hook(agent.get(), patch_string);
  EXPECT_EQ(text_of(interpret(program.method("Patched", "run"))), "after!");
}

TEST(Classes, LetsALoaderBeUnloaded) {
  JNIEnv* env = test_env();
  const Class* klass = nullptr;
  {
    const LocalFrame frame(env);
    const JavaProgram program(R"java(
      class T { static String run() { Runnable r = () -> {}; r.run(); return "text" + T.class; } })java");
    klass = &program.klass("T");
    EXPECT_EQ(text_of(interpret(program.method("T", "run"))), "textclass T");
  }
  // Method handles keep soft references, which only a failed allocation clears.
  env->NewLongArray(1 << 28);
  env->ExceptionClear();
  jvmti()->ForceGarbageCollection();
  EXPECT_TRUE(is_unloaded(env, *klass));
  EXPECT_EQ(klass->resolve("Ljava/lang/String;"), nullptr);
}

}  // namespace
}  // namespace sunda::test
