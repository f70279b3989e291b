// Each Java method named test... must give the same text interpreted as it does on the JVM.
#include <cmath>

#include "jvm/interpreting.h"

namespace sunda::test {
namespace {

void expect_expanded(const Method& method) {
  for (const Instruction& instruction : method.code()->instructions) {
    if (instruction.op != Bytecode::kInvokeDynamic) continue;
    EXPECT_NE(method.pool().expand_dynamic(instruction.operand), nullptr)
        << method.name << ":" << instruction.line;
  }
}

TEST(Interpreter, ComputesAsJavaDoes) {
  expect_same_as_jvm(JavaProgram(R"java(
    class T {
      static final int[] INTS = {0, 1, -1, 31, 33, 200, -70000, Integer.MIN_VALUE, Integer.MAX_VALUE};
      static final long[] LONGS = {0, 1, -1, 65, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE};
      static final double[] REALS = {0.0, -0.0, 1.5, -7.25, 3e9, -1e19, 0x1p31, 0x1p63, 1e300, 1e-42,
          Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
      static String testInts() {
        String s = "";
        for (int a : INTS) for (int b : INTS) {
          s += (a + b) + " " + (a - b) + " " + a * b + " " + -a + " " + (a << b) + " " + (a >> b) + " "
              + (a >>> b) + " " + (a & b) + " " + (a | b) + " " + (a ^ b) + (a < b) + (a <= b) + (a > b)
              + (a >= b) + (a == b) + (a != 0) + (a < 0) + (byte) a + (int) (char) a + (short) a
              + (long) a + (float) a + (double) a + (b == 0 ? "" : a / b + " " + a % b);
        }
        return s;
      }
      static String testLongs() {
        String s = "";
        for (long a : LONGS) for (long b : LONGS) {
          s += (a + b) + " " + (a - b) + " " + a * b + " " + -a + " " + (a << b) + " " + (a >> b) + " "
              + (a >>> b) + " " + (a & b) + " " + (a | b) + " " + (a ^ b) + (a < b) + (a == b)
              + (int) a + (float) a + (double) a + (b == 0 ? "" : a / b + " " + a % b);
        }
        return s;
      }
      static String testReals() {
        String s = "";
        for (double a : REALS) for (double b : REALS) {
          float x = (float) a, y = (float) b;
          s += (a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b + " " + -a + (a < b)
              + (a > b) + (a == b) + (int) a + " " + (long) a + " " + (x + y) + " " + (x - y) + " "
              + x * y + " " + x / y + " " + x % y + " " + -x + (x <= y) + (x >= y) + (int) x + " "
              + (long) x + " " + (double) x + (x + 2f) + (a + 1.0);
        }
        return s;
      }
      static String testSwitches() {
        String s = "";
        for (int i = -3; i < 1200; i += i < 5 ? 1 : 199) {
          switch (i) { case -1: s += "a"; case 0: s += "b"; break; case 2: s += "c"; break; default: s += "."; }
          switch (i) { case -3: s += "x"; break; case 204: s += "y"; break; case 1000: s += "z"; }
          switch ("k" + i) { case "k1" -> s += "!"; case "k4" -> s += "?"; default -> {} }
        }
        return s;
      }
      long wide; int narrow; static long counter;
      static String testShufflesAndWideIncrements() {
        T t = new T();
        long[] longs = {5}; int[] ints = {6};
        long a = t.wide++ + (t.wide = 7) + longs[0]++ + (counter = 3) + counter++;
        int b = t.narrow++ + (t.narrow = 9) + ints[0]++;
        b += 30000; b -= 129;
        Math.abs(a); Math.abs(b);
        return a + " " + b + " " + t.wide + t.narrow + longs[0] + ints[0];
      }
    })java"),
                     "T");
}

TEST(Interpreter, UsesObjectsAsJavaDoes) {
  expect_same_as_jvm(JavaProgram(R"java(
    import java.lang.invoke.*;
    import java.util.*;
    class T {
      boolean z; byte b; char c; short s; volatile int i; long j; float f; double d; Object l;
      static boolean sz; static byte sb; static char sc; static short ss; static volatile double sd;
      static String testFields() {
        T t = new T();
        t.z = sz = true; t.b = sb = -3; t.c = sc = '\uffff'; t.s = ss = -4; t.i = -5; t.j = 1L << 40;
        t.f = -1.5f; t.d = sd = 2.5; t.l = "o";
        return "" + t.z + t.b + +t.c + t.s + t.i + t.j + t.f + t.d + t.l + sz + sb + +sc + ss + sd;
      }
      static String testArrays() {
        boolean[] z = {true, false}; byte[] b = {-1}; char[] c = {'\uffff'}; short[] s = {-2};
        float[] f = {1.5f}; double[] d = {2.5}; int[][][] cube = new int[2][3][];
        String[][] names = new String[2][2];
        cube[1][2] = new int[] {4, 5}.clone(); names[1][0] = "n";
        Object o = names;
        return "" + z[0] + z[1] + b[0] + +c[0] + s[0] + f[0] + d[0] + Arrays.deepToString(cube)
            + Arrays.deepToString(names) + (o instanceof Object[][]) + (o instanceof int[]) + int[].class;
      }
      interface Named { default String name() { return "default" + secret(); } private int secret() { return 1; } }
      static class Base implements Named { public String toString() { return "base"; } private int own = 8; }
      static class Derived extends Base { public String name() { return "derived" + super.name(); } }
      static String testCalls() {
        Named named = new Derived();
        return named.name() + new Base().name() + named + named.toString() + new Base().own
            + named.equals(named) + ("a" == "a".intern()) + new String(new char[] {'x'}) + List.of(1).size();
      }
      static String testMonitors() {
        Object lock = new Object();
        String s = "";
        try {
          synchronized (lock) { s += Thread.holdsLock(lock); lock.notify(); throw new Error(); }
        } catch (Error e) { s += Thread.holdsLock(lock); }
        return s;
      }
      private static final VarHandle J;
      static { try { J = MethodHandles.lookup().findVarHandle(T.class, "j", long.class); }
               catch (Exception e) { throw new Error(e); } }
      static String testPolymorphicCalls() throws Throwable {
        T t = new T();
        J.set(t, 5L);
        MethodHandle max = MethodHandles.lookup()
            .findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class));
        String s = "" + (long) J.getAndAdd(t, 2) + J.compareAndSet(t, 7L, 9L) + t.j
            + (int) max.invokeExact(3, 4) + max.invoke((byte) 6, 'a');
        try { max.invokeExact(3, 4); } catch (WrongMethodTypeException e) { s += "wrong type"; }
        return s;
      }
      static String testCallerSensitiveCalls() throws Exception {
        return Class.forName("T$Base").getName() + (Base.class.getDeclaredConstructor().newInstance());
      }
      static String testALongLoopKeepsNoGarbage() {
        long total = 0;
        for (int i = 0; i < 200; i++) total += new long[1 << 20].length;
        for (int i = 0; i < 100000; i++) total += Integer.valueOf(i).toString().length();
        return "" + total;
      }
    })java"),
                     "T");
}

TEST(Interpreter, FailsWithJavasMessagesAndTraces) {
  expect_same_as_jvm(JavaProgram(R"java(
    import java.lang.invoke.*;
    import java.util.*;
    class T {
      int field;
      static String show(Throwable e) {
        if (e == null) return "";
        boolean worded = e instanceof NullPointerException && e.getMessage() != null;
        String s = (worded ? "null failure" : e) + Arrays.toString(e.getStackTrace()) + show(e.getCause());
        for (Throwable other : e.getSuppressed()) s += show(other);
        return s + "\n";
      }
      static String testChecks() {
        String s = "";
        int[] ints = {1}, none = null; Object[] strings = new String[1]; T nobody = null;
        Object number = 1, self = new T(); int zero = 0;
        for (int i = 0; i < 19; i++) {
          try {
            switch (i) {
              case 0 -> ints[1]++;
              case 1 -> strings[-1] = number;
              case 2 -> strings[0] = number;
              case 3 -> none[0] = 1;
              case 4 -> zero = none.length;
              case 5 -> nobody.field = 1;
              case 6 -> zero = nobody.field;
              case 7 -> nobody.hashCode();
              case 8 -> zero = 1 / zero;
              case 9 -> zero = (int) (1L % zero);
              case 10 -> s += (String) number;
              case 11 -> s += (T) number;
              case 12 -> s += (T[]) self;
              case 13 -> ints = new int[-3];
              case 14 -> self = new int[0][-4];
              case 15 -> { throw null; }
              case 16 -> { synchronized (nobody) { zero++; } }
              case 17 -> Math.addExact(Integer.MAX_VALUE, i);
              default -> MethodHandles.lookup().findStatic(T.class, "fail", MethodType.methodType(void.class))
                  .invokeExact();
            }
          } catch (Throwable e) { s += show(e); }
        }
        return s;
      }
      static class Custom extends RuntimeException { Custom() { super("custom", new Error("cause")); } }
      static class Traceless extends Exception { Traceless() { super("", null, false, false); } }
      static Exception make() { return new Exception("made"); }
      static void fail() throws Exception {
        try (AutoCloseable c = () -> { throw new Custom(); }) { throw make(); }
      }
      static String testThrowables() {
        Exception early = new Custom();
        String s = show(make()) + show(new Traceless());
        try { throw early; } catch (Exception e) { s += show(e); }
        try { fail(); } catch (Exception e) { s += show(e); }
        try { Optional.empty().orElseThrow(() -> early); } catch (Exception e) { s += show(e); }
        return s + show(early.fillInStackTrace());
      }
      static String testHandlers() {
        String s = "";
        for (int i = 0; i < 3; i++) {
          try {
            try {
              if (i == 0) continue;
              if (i == 1) throw new IllegalStateException();
              throw new Error();
            } catch (IllegalArgumentException | IllegalStateException e) { s += "inner"; }
            finally { s += "finally"; }
          } catch (Error e) { s += "outer"; }
        }
        return s;
      }
    })java"),
                     "T");
}

TEST(Interpreter, RunsExpandedCallSites) {
  const JavaProgram program(R"java(
    import java.util.function.*;
    class T {
      record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {}
      static All all(float f, Object l) { return new All(true, (byte) -1, 'c', (short) -2, 3, 1L << 35, f, -0.0, l); }
      static String testLambdas() {
        long wide = 1L << 40; String text = "t";
        LongUnaryOperator capturing = x -> x + wide + text.length();
        Supplier<StringBuilder> constructor = StringBuilder::new;
        IntSupplier bound = text::length;
        Runnable marked = (Runnable & java.io.Serializable & Cloneable) () -> {};
        return capturing.applyAsLong(2) + "" + constructor.get() + bound.getAsInt() + (marked instanceof Cloneable);
      }
      static class Loud { static int calls; public String toString() { return calls++ == 1 ? null : "" + calls; } }
      static String testConcatenation() {
        Loud.calls = 0;
        Object none = null; String empty = null; byte b = -1; char c = '\u20ac'; char[] chars = {'x'};
        return "\1\0\u00e9" + none + "\2" + empty + b + c + new Loud() + "," + new Loud() + new Loud()
            + ("" + chars).startsWith("[C");
      }
    })java");
  expect_same_as_jvm(program, "T");
  expect_expanded(program.method("T", "testLambdas"));
  expect_expanded(program.method("T", "testConcatenation"));

  const auto all = [&](float f, jobject l) {
    return program.call("T", "all", {{.f = f}, {.l = l}}).object;
  };
  jobject text = to_java_string(test_env(), "text");
  const std::vector<jobject> values = {all(NAN, text),      all(NAN, text), all(0.0F, nullptr),
                                       all(-0.0F, nullptr), text,           nullptr};
  for (const char* name : {"equals", "hashCode", "toString"}) {
    const Method& method = program.method("T$All", name);
    expect_expanded(method);
    for (jobject self : {values[0], values[2]}) {
      for (jobject other : values) {
        const LocalFrame locals(test_env());
        const ResumedFrame frame{&method, 0, {{.object = self}, {.object = other}}};
        const std::vector<jvalue> arguments = {{.l = self}, {.l = other}};
        const JavaValue expected =
            call_method(test_env(), method, Dispatch::kExact, arguments.data());
        const JavaValue actual = resume(test_env(), {&frame, 1});
        EXPECT_EQ(actual.bits, expected.bits) << name;
        EXPECT_EQ(text_of(actual), text_of(expected));
      }
    }
  }
}

TEST(Interpreter, RunsPatternSwitches) {
  if (java_version() < 21) GTEST_SKIP() << "pattern switches need Java 21";
  const JavaProgram program(R"java(
    enum Color { RED, GREEN { }, BLUE }
    class T {
      static String testTypes() {
        String s = "";
        for (Object o : new Object[] {null, 1, 7, "a", "b", 'c', 'd', new int[0], Color.RED, Color.GREEN, 2.0}) {
          s += switch (o) {
            case null -> "null"; case Integer i when i > 5 -> "big"; case Integer i -> "small";
            case String t -> switch (t) { case "a" -> "A"; case String u -> "text"; };
            case Character c -> switch (c) { case 'c' -> "C"; case Character d -> "char"; };
            case Color.RED -> "R";
            case Color c -> switch (c) { case GREEN -> "G"; case Color d -> "color"; };
            case int[] a -> "array"; default -> "other";
          };
        }
        return s;
      }
    })java");
  expect_same_as_jvm(program, "T");
  expect_expanded(program.method("T", "testTypes"));
}

}  // namespace
}  // namespace sunda::test
