// Frames that start in the middle, as a kernel leaves them.
#include <thread>

#include "jvm/interpreting.h"
#include "support/class_writer.h"

namespace sunda::test {
namespace {

using enum Bytecode;

const BootMethod kGetStackTrace{"java/lang/Throwable", "getStackTrace",
                                "()[Ljava/lang/StackTraceElement;"};
const BootMethod kArrayText{"java/util/Arrays", "toString",
                            "([Ljava/lang/Object;)Ljava/lang/String;"};

std::string trace_of(jobject throwable) {
  JNIEnv* env = test_env();
  return from_java_string(env, kArrayText.call_static(env, kGetStackTrace.call(env, throwable)));
}

JavaValue allocate(const Class& klass) {
  return {.object = test_env()->AllocObject(jni_class(klass))};
}

constexpr const char* kSource = R"java(class T {
      static long outer(long wide, int[] table, int i) {
        try { return wide + middle(table, i); }
        catch (ArithmeticException e) { return -1; }
      }
      static int middle(int[] table, int i) {
        try { return new Cell(table, i).value; }
        finally { table[0]++; }
      }
      static class Cell {
        final int value;
        Cell(int[] table, int i) { value = 100 / table[i]; }
      }
      static class Failure extends Exception { Failure(int code) { super("code " + code); } }
      static Object fail(int code) { return new Failure(code); }
    })java";

class ResumeThreeFrames : public testing::Test {
 protected:
  /// Inside Cell's constructor, about to load `table[index]` from {0, 4}.
  JavaValue run(int32_t index) {
    const JavaValue table{.object = table_}, i{index}, cell = allocate(program_.klass("T$Cell"));
    const Method& outer = program_.method("T", "outer");
    const Method& middle = program_.method("T", "middle");
    const Method& constructor = program_.method("T$Cell", "<init>");
    const std::vector<ResumedFrame> frames = {
        {&outer, pc_of(outer, kInvokeStatic), {}, {{int64_t{1} << 40}, {}}},
        {&middle, pc_of(middle, kInvokeSpecial), {table}, {cell}},
        {&constructor, pc_of(constructor, kArrayLoad), {}, {cell, {100}, table, i}}};
    return resume(env_, frames);
  }

  void SetUp() override { set_element(env_, Kind::kInt, table_, 1, {4}); }
  int64_t finally_count() const { return get_element(env_, Kind::kInt, table_, 0).bits; }

  JNIEnv* env_ = test_env();
  const LocalFrame locals_{env_};
  const JavaProgram program_{kSource};
  jarray table_ = env_->NewIntArray(2);
};

TEST_F(ResumeThreeFrames, FinishesAConstructorAndItsCallers) {
  EXPECT_EQ(run(1).bits, (int64_t{1} << 40) + 25);
  EXPECT_EQ(finally_count(), 1);
}

TEST_F(ResumeThreeFrames, UnwindsToAnOuterHandler) {
  EXPECT_EQ(run(0).bits, -1);
  EXPECT_EQ(finally_count(), 1);
}

TEST_F(ResumeThreeFrames, LetsAnExceptionEscapeWithEveryFrameInItsTrace) {
  ASSERT_THROW(run(2), JavaException);
  jthrowable exception = env_->ExceptionOccurred();
  EXPECT_EQ(take_java_exception(env_),
            "java.lang.ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2");
  EXPECT_EQ(trace_of(exception),
            "[T$Cell.<init>(Test.java:12), T.middle(Test.java:7), T.outer(Test.java:3)]");
  EXPECT_EQ(finally_count(), 1);
}

TEST(Resume, LeavesExpansionsAndAThrowablesConstructorsOutOfItsTrace) {
  const JavaProgram program(kSource);
  const Method& fail = program.method("T", "fail");
  const Method& constructor = program.method("T$Failure", "<init>");
  const int site = pc_of(constructor, kInvokeDynamic);
  const Method* concatenation =
      constructor.pool().expand_dynamic(constructor.code()->instructions[site].operand);
  const JavaValue failure = allocate(program.klass("T$Failure"));
  const std::vector<ResumedFrame> frames = {{&fail, pc_of(fail, kInvokeSpecial), {}, {failure}},
                                            {&constructor, site, {}, {failure}},
                                            {concatenation, 0, {{7}}}};
  EXPECT_EQ(trace_of(resume(test_env(), frames).object), "[T.fail(Test.java:15)]");
  test_env()->Throw(static_cast<jthrowable>(failure.object));
  EXPECT_EQ(take_java_exception(test_env()), "T$Failure: code 7");
}

const Method* interpreted_by_enter = nullptr;

jobject JNICALL enter(JNIEnv* env, jclass /*klass*/) {
  const ResumedFrame frame{interpreted_by_enter};
  return jni_boundary(env, [&] { return resume(env, {&frame, 1}).object; });
}

TEST(Resume, PutsItsFramesBetweenCalleesAndCallersOnce) {
  const JavaProgram program(R"java(
    class T {
      static final Error OLD = new Error();
      static Error kept;
      static native String enter();
      static String names(Error e) {
        String s = "";
        for (StackTraceElement frame : e.getStackTrace()) s += frame.getMethodName() + " ";
        return s + "| ";
      }
      static void callee() { throw kept == null ? kept = new Error() : kept; }
      static void stale() { throw OLD; }
      static String resumed() {
        String s = "";
        try { callee(); } catch (Error e) { s += names(e); }
        try { stale(); } catch (Error e) { s += names(e); }
        return s;
      }
      static String caller() { return enter() + enter(); }
    })java");
  std::string name = "enter", descriptor = "()Ljava/lang/String;";
  const JNINativeMethod binding{name.data(), descriptor.data(), reinterpret_cast<void*>(enter)};
  ASSERT_EQ(test_env()->RegisterNatives(jni_class(program.klass("T")), &binding, 1), JNI_OK);
  interpreted_by_enter = &program.method("T", "resumed");
  const std::string once = "callee resumed enter caller | <clinit> | ";
  EXPECT_EQ(text_of(program.call("T", "caller")), once + once);
}

TEST(Resume, RunsWhatJavacNeverEmits) {
  const JavaProgram program(R"java(
    import java.lang.invoke.*;
    class Bootstraps {
      static int runs;
      static long constant(MethodHandles.Lookup caller, String name, Class<?> type) { return 40 + runs++; }
      static CallSite site(MethodHandles.Lookup caller, String name, MethodType type) throws Exception {
        return new ConstantCallSite(caller.findStatic(Long.class, name, type));
      }
    })java");
  const auto bootstrap = [](ClassWriter& writer, const char* name, const std::string& rest) {
    return writer.bootstrap("Bootstraps", name,
                            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" + rest);
  };
  ClassWriter modern("Modern", 55);
  const uint8_t constant = modern.dynamic(
      ConstantTag::kDynamic, bootstrap(modern, "constant", "Ljava/lang/Class;)J"), "c", "J");
  const uint8_t site = modern.dynamic(
      ConstantTag::kInvokeDynamic,
      bootstrap(modern, "site", "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;"), "sum",
      "(JJ)J");
  // ldc2_w; ldc2_w; invokedynamic; lreturn
  modern.write(program.folder(), "()J",
               {0x14, 0, constant, 0x14, 0, constant, 0xba, 0, site, 0, 0, 0xad});
  const Method& dynamic = program.method("Modern", "run");
  EXPECT_EQ(dynamic.pool().constant(constant), nullptr);
  EXPECT_EQ(dynamic.pool().expand_dynamic(site), nullptr);
  EXPECT_EQ(interpret(dynamic).bits, 80);

  // iconst_1; jsr; iconst_5; swap; isub; ireturn; and the subroutine: astore_0; iconst_2; iadd; ret
  ClassWriter("Ancient", 48)
      .write(program.folder(), "()I",
             {0x04, 0xa8, 0, 7, 0x08, 0x5f, 0x64, 0xac, 0x4b, 0x05, 0x60, 0xa9, 0});
  EXPECT_EQ(interpret(program.method("Ancient", "run")).bits, 2);
}

TEST(Resume, RejectsAPositionOutsideTheCode) {
  const JavaProgram program(kSource);
  const ResumedFrame frame{&program.method("T", "fail"), 1000};
  EXPECT_THROW(resume(test_env(), {&frame, 1}), std::invalid_argument);
}

TEST(Resume, InitialisesClassesWhenJavaDoes) {
  const JavaProgram program(R"java(
    class T {
      static String log = "";
      static class A { static { log += "A"; } static int x; }
      static class B extends A { static { log += "B"; } static void m() {} }
      static class C { static { log += "C"; } }
      static class Bad { static int x = 1 / A.x; }
      interface I { int Y = (log += "I").length(); default void d() {} void run(); }
      static String run() {
        Object o = new C[1][1]; o = new C[1]; o = C.class;
        log += o instanceof C ? "?" : "1";
        int x = B.x; log += "2";
        B.m(); log += "3";
        new C(); log += "4";
        I i = () -> log += "5"; i.run();
        try { x = Bad.x; } catch (ExceptionInInitializerError e) { log += e.getStackTrace()[0].getMethodName(); }
        try { x = Bad.x; } catch (NoClassDefFoundError e) { log += "6"; }
        return log;
      }
    })java");
  EXPECT_EQ(text_of(interpret(program.method("T", "run"))), "1A2B3C4I5run6");
}

TEST(Resume, ThrowsTheLinkageErrorsOfAChangedLibrary) {
  const JavaProgram program(R"java(
    class Gone { static int x; }
    class Library { static int field, hidden, flipped; static void method(int[] a) {} static void secret() {} }
    class T {
      static String run() {
        String s = "";
        for (int i = 0; i < 7; i++) {
          try {
            switch (i) {
              case 0 -> Gone.x++;
              case 1 -> Library.field++;
              case 2 -> Library.hidden++;
              case 3 -> Library.flipped++;
              case 4 -> Library.method(null);
              case 5 -> Library.secret();
              default -> new Library();
            }
          } catch (LinkageError e) { s += e.getClass().getSimpleName() + (i % 4 == 0 ? e.getMessage() : " "); }
        }
        return s;
      }
    })java");
  program.compile({{"Library.java", R"java(
    abstract class Library { private static int hidden; int flipped; private static void secret() {} })java"}});
  std::filesystem::remove(program.folder() / "Gone.class");
  EXPECT_EQ(text_of(interpret(program.method("T", "run"))), text_of(program.call("T", "run")));
}

TEST(Resume, ReadsAndRunsOneClassFromManyThreads) {
  const JavaProgram program(R"java(
    class T {
      record P(int x) {}
      static String run() { int n = 3; java.util.function.IntSupplier s = () -> n; return "" + new P(s.getAsInt()); }
    })java");
  std::vector<std::string> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] { result = text_of(interpret(program.method("T", "run"))); });
    }
  }
  EXPECT_EQ(results, std::vector<std::string>(8, "P[x=3]"));
}

}  // namespace
}  // namespace sunda::test
