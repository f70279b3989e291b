#include "compiler/compiled.h"

namespace sunda::test {
namespace {

constexpr std::string_view kClasses = R"java(
  record Vec(int x, int y) { Vec plus(Vec v) { return new Vec(x + v.x, y + v.y); } }
  static class Counter { int value; }
  static Vec origin = new Vec(0, 0);
  static Object[] kept = new Object[1000];
  static java.util.List<Integer> list = new java.util.ArrayList<>(java.util.List.of(1, 2));)java";

bool allocates(std::string_view body) { return Compiled(body, kClasses).program.allocates; }

TEST(EscapeAnalysis, RemovesAValueThatALoopCarries) {
  EXPECT_FALSE(allocates(
      "Vec v = origin; for (int k = 0; k < n; k++) v = v.plus(new Vec(a[k], i)); b[i] = v.x();"));
}

TEST(EscapeAnalysis, RemovesAValueThatIsMergedWithNull) {
  EXPECT_FALSE(allocates(R"java(
    Vec best = null;
    for (int k = 0; k < n; k++) if (best == null || a[k] < best.x()) best = new Vec(a[k], k);
    b[i] = best == null ? -1 : best.y();)java"));
}

TEST(EscapeAnalysis, RemovesTheBuilderOfASizedStream) {
  const Compiled compiled("kept[i] = java.util.Arrays.stream(m[i]).map(k -> k * i).toArray();",
                          kClasses);
  EXPECT_EQ(compiled.count(ir::Op::kNew), 0);
  EXPECT_EQ(compiled.count(ir::Op::kNewArray), 1);
}

TEST(EscapeAnalysis, RemovesMutableObjectsIteratorsBoxesAndLambdas) {
  EXPECT_FALSE(allocates(R"java(
    Counter sum = new Counter();
    java.util.function.Function<Integer, Integer> shifted = x -> x + i;
    for (Integer x : list) sum.value += shifted.apply(x);
    b[i] = sum.value;)java"));
}

TEST(EscapeAnalysis, PassesValuesThroughRecursion) {
  const Compiled compiled("b[i] = walk(new Vec(i, 1), a[i]).x();", std::string(kClasses) + R"java(
    static Vec walk(Vec v, int steps) {
      return steps == 0 ? origin : v.x() == 7 ? v : walk(v.plus(v), steps - 1).plus(v);
    })java");
  EXPECT_EQ(compiled.count(ir::Op::kCall), 2);
  EXPECT_FALSE(compiled.program.allocates);
  EXPECT_EQ(compiled.count(ir::Op::kIdentity), 0);
}

TEST(EscapeAnalysis, UnrollsALoopOverASmallArray) {
  const Compiled compiled("int[] t = {i, 2, n}; for (int x : t) b[i] += x;");
  EXPECT_FALSE(compiled.program.allocates);
  EXPECT_TRUE(compiled.program.scratch.empty());
}

TEST(EscapeAnalysis, AllocatesOnlyWhatEscapes) {
  const Compiled compiled(
      "Vec v = new Vec(i, 1).plus(new Vec(2, n)); if (a[i] > 0) kept[i] = v; b[i] = v.x();",
      kClasses);
  EXPECT_EQ(compiled.count(ir::Op::kNew), 1);
  EXPECT_TRUE(compiled.program.publishes);
}

TEST(EscapeAnalysis, LetsAnExitRebuildWhatWasRemoved) {
  const Compiled compiled("Vec v = new Vec(i, n); b[i] = 1; if (a[i] < 0) System.out.println(v);",
                          kClasses);
  EXPECT_FALSE(compiled.program.allocates);
  const auto exit =
      std::ranges::find(compiled.program.exits, ExitReason::kUnsupported, &ExitPoint::reason);
  ASSERT_NE(exit, compiled.program.exits.end());
  ASSERT_EQ(exit->objects.size(), 1);
  EXPECT_EQ(exit->objects[0].klass->name, "Test$Vec");
}

}  // namespace
}  // namespace sunda::test
