#include <gtest/gtest.h>

#include "widen/harness.h"
#include "widen/random_item.h"

namespace sunda::widen_test {
namespace {

void expect_same_as_scalar(const Item& item, std::initializer_list<int> widths) {
  const std::vector<int64_t> expected = run(compile(item, 1));
  for (const int lanes : widths) {
    const Compiled wide = compile(item, lanes);
    ASSERT_EQ(wide.lanes, lanes) << wide.declined;
    EXPECT_EQ(run(wide), expected) << lanes << " lanes";
  }
}

class Items : public testing::TestWithParam<const char*> {};

TEST_P(Items, GiveTheScalarResults) { expect_same_as_scalar({GetParam()}, {4, 8, 16, 64}); }

TEST_P(Items, GiveTheScalarResultsWithoutMaskedAccesses) {
  EXPECT_EQ(run(compile({GetParam()}, 4, "x86-64-v2")), run(compile({GetParam()}, 1)));
}

TEST_P(Items, GiveTheScalarResultsWithNativeGathers) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP();
  EXPECT_EQ(run(compile({GetParam()}, 8, "skylake")), run(compile({GetParam()}, 1)));
}

INSTANTIATE_TEST_SUITE_P(Widen, Items,
                         testing::Values("adjacent", "neighbours", "reversed", "interleaved",
                                         "narrow_elements", "rows", "rows_from_below_zero", "tiles",
                                         "clamped", "periodic", "wrapping_index", "wild_indices",
                                         "scatter", "divisions", "long_divisions", "escape_time",
                                         "failing_guards", "atomics", "one_address", "recursion",
                                         "own_memory", "row_per_item"),
                         [](const auto& info) { return info.param; });

TEST(Widen, RandomControlFlowGivesTheScalarResults) {
  const unsigned start = 40 * GTEST_FLAG_GET(random_seed);
  for (unsigned seed = start; seed < start + 40; ++seed) {
    SCOPED_TRACE(seed);
    expect_same_as_scalar(random_item(seed), {4 << (seed % 3)});
  }
}

TEST(Widen, SaturatingConversionsKeepTheirCorners) {
  expect_same_as_scalar({"convert", R"(
    define void @convert(ptr %d, i32 %i) {
      %in = load ptr, ptr %d
      %from = getelementptr float, ptr %in, i32 %i
      %x = load float, ptr %from
      %int = call i32 @llvm.fptosi.sat.i32.f32(float %x)
      %double = fpext float %x to double
      %long = call i64 @llvm.fptosi.sat.i64.f64(double %double)
      %extended = zext i32 %int to i64
      %both = add i64 %long, %extended
      %field = getelementptr i8, ptr %d, i64 8
      %out = load ptr, ptr %field
      %to = getelementptr i64, ptr %out, i32 %i
      store i64 %both, ptr %to
      ret void
    })"},
                        {8});
}

constexpr const char* kAvx512 = "x86-64-v4";

bool uses(const char* item, const char* text) {
  return compile({item}, 16, kAvx512).assembly.find(text) != std::string::npos;
}

TEST(Shapes, AdjacentLanesNeedNoGathers) {
  for (const char* item : {"adjacent", "neighbours", "reversed", "interleaved"}) {
    EXPECT_TRUE(uses(item, "masked.load")) << item;
    EXPECT_FALSE(uses(item, "masked.gather")) << item;
    EXPECT_FALSE(uses(item, "masked.scatter")) << item;
  }
}

TEST(Shapes, ClampedAndPeriodicIndicesTryAdjacentLoads) {
  for (const char* item : {"rows", "clamped", "periodic"}) {
    EXPECT_TRUE(uses(item, "masked.load")) << item;
  }
}

TEST(Shapes, BatchesEndWithTheirRow) {
  EXPECT_TRUE(uses("rows", ".copy"));
  EXPECT_FALSE(uses("escape_time", ".copy"));
}

TEST(Shapes, UnrelatedAddressesAreGathered) {
  EXPECT_TRUE(uses("wild_indices", "masked.gather"));
  EXPECT_TRUE(uses("scatter", "masked.scatter"));
}

TEST(Shapes, DivisionByAUniformValueMultiplies) {
  EXPECT_FALSE(uses("escape_time", "sdiv <"));
  EXPECT_FALSE(uses("escape_time", "fdiv <"));
}

TEST(Shapes, UniformArgumentsStayScalar) { EXPECT_TRUE(uses("recursion", ", i32 0, i16 ")); }

TEST(Width, GrowsWithTheRegisters) {
  const int narrow = compile({"escape_time"}, 0, "x86-64-v3").lanes;
  EXPECT_GE(narrow, 4);
  EXPECT_GT(compile({"escape_time"}, 0, kAvx512).lanes, narrow);
}

TEST(Width, IsOneWhereTheInnerLoopIsTheAdjacentOne) {
  EXPECT_EQ(compile({"row_per_item"}, 0, kAvx512).lanes, 1);
}

TEST(Width, MustBeAPowerOfTwo) { EXPECT_EQ(compile({"adjacent"}, 6).lanes, 1); }

TEST(Width, IsOneForALoopWithTwoEntries) {
  const Compiled compiled = compile({"tangled", R"(
    define void @tangled(ptr %d, i32 %i) {
      %odd = trunc i32 %i to i1
      br i1 %odd, label %a, label %b
    a:
      %x = load volatile i1, ptr %d
      br i1 %x, label %b, label %end
    b:
      store volatile i8 0, ptr %d
      br label %a
    end:
      ret void
    })"},
                                    8);
  EXPECT_EQ(compiled.lanes, 1);
  EXPECT_EQ(compiled.declined, "its control flow is irregular");
}

}  // namespace
}  // namespace sunda::widen_test
