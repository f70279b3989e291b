#include "compiler/compiled.h"

namespace sunda::test {
namespace {

constexpr Range kAll = {0, Compiled::kLength};

TEST(Checks, LeaveACountedLoopUntilThatFails) {
  Compiled compiled("int s = 0; for (int k = 0; k < n; k++) s += m[i][2 * k + 1]; b[0] = s;");
  EXPECT_EQ(compiled.exits(ExitReason::kHoistedCheck), 1);
  const int64_t checks_left = compiled.exits(ExitReason::kBounds);
  EXPECT_EQ(checks_left, 1);
  compiled.learn_from_exits();
  EXPECT_EQ(compiled.exits(ExitReason::kHoistedCheck), 0);
  EXPECT_GT(compiled.exits(ExitReason::kBounds), checks_left);
}

TEST(Checks, StayWhereTheyAreConditional) {
  const Compiled compiled("for (int k = 0; k < n; k++) if ((i & k) == 1) b[k + i] = 1;");
  EXPECT_EQ(compiled.exits(ExitReason::kHoistedCheck), 0);
  EXPECT_EQ(compiled.exits(ExitReason::kBounds), 1);
}

TEST(Checks, AreProvedOnlyForItemsThatPassThem) {
  const Compiled compiled("b[i] = a[i - 1] + a[i + 1];");
  EXPECT_FALSE(compiled.traits({1, 999}).can_exit);
  EXPECT_TRUE(compiled.traits({0, 999}).can_exit);
  EXPECT_TRUE(compiled.traits({1, 1000}).can_exit);
}

TEST(Checks, AreNotProvedAcrossAnOverflow) {
  const Compiled compiled("b[i] = a[i * 5_000_000 / 5_000_000];");
  EXPECT_FALSE(compiled.traits({0, 400}).can_exit);
  EXPECT_TRUE(compiled.traits(kAll).can_exit);
}

TEST(Checks, JumpToAHandlerOnceTheyFailOften) {
  Compiled compiled("try { b[0] = n / i; } catch (ArithmeticException e) { b[0] = -1; }");
  EXPECT_EQ(compiled.exits(ExitReason::kDivision), 1);
  compiled.learn_from_exits();
  EXPECT_EQ(compiled.exits(ExitReason::kDivision), 0);
}

TEST(Checks, StillExitIfTheHandlerNeedsItsException) {
  Compiled compiled("try { b[0] = n / i; } catch (ArithmeticException e) { b[0] = e.hashCode(); }");
  compiled.learn_from_exits();
  EXPECT_EQ(compiled.exits(ExitReason::kDivision), 1);
}

TEST(Footprint, BoundsWhatAStencilTouches) {
  const Compiled compiled("int s = 0; for (int k = 0; k < n; k++) s += a[i + k]; b[i] = s;");
  const Footprint footprint = compiled.footprint({100, 200});
  EXPECT_EQ(footprint.reads.at(compiled.array("a")), (Range{100, 209}));
  EXPECT_TRUE(footprint.writes.at(compiled.array("a")).empty());
  EXPECT_EQ(footprint.writes.at(compiled.array("b")), (Range{100, 200}));
  EXPECT_TRUE(compiled.traits({100, 200}).dense.at(compiled.array("b")));
}

TEST(Footprint, TakesAllOfAnArrayThatDataIndexes) {
  const Compiled compiled("b[a[i]] = 1;");
  EXPECT_EQ(compiled.footprint({0, 5}).writes.at(compiled.array("b")), kAll);
  EXPECT_FALSE(compiled.traits({0, 5}).dense.at(compiled.array("b")));
}

TEST(Footprint, IsNotDenseIfSomeItemsDoNotWrite) {
  const Compiled compiled("if (a[i] > 0) b[i] = 1;");
  EXPECT_FALSE(compiled.traits(kAll).dense.at(compiled.array("b")));
}

}  // namespace
}  // namespace sunda::test
