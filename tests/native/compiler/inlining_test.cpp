#include <pthread.h>

#include "compiler/compiled.h"
#include "support/refusal.h"

namespace sunda::test {
namespace {

using ir::Op;

/// Methods `f0` to `f<count>`, of which each but the last is `body` with `{0}` for the next.
std::string chain(int count, std::string_view body) {
  std::string methods;
  for (int k = 0; k < count; k++) {
    methods += fmt::format("static int f{}(int x) {{ {} }}", k,
                           fmt::format(fmt::runtime(body), fmt::format("f{}", k + 1)));
  }
  return methods + fmt::format("static int f{}(int x) {{ return x * x; }}", count);
}

std::string repeated(int count, std::string_view text) {
  std::string all;
  for (int k = 0; k < count; k++) all += fmt::format(fmt::runtime(text), k);
  return all;
}

std::string refusal_of(std::string_view body, std::string_view members) {
  try {
    const Compiled compiled(body, members);
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "none";
}

TEST(Inlining, EndsRecursionThatConstantsSteer) {
  const std::string power = "static int p(int x, int e) { return e == 0 ? 1 : x * p(x, e - 1); }";
  EXPECT_EQ(Compiled("b[i] = p(i, 5);", power).count(Op::kCall), 0);
  EXPECT_EQ(Compiled("b[i] = p(i, a[i]);", power).count(Op::kCall), 2);
}

TEST(Inlining, SharesMethodsWhoseCopiesWouldExplode) {
  const Compiled compiled("b[i] = f0(i);", chain(40, "return {0}(x) ^ {0}(x + 1);"));
  EXPECT_GT(compiled.count(Op::kCall), 0);
  EXPECT_LT(compiled.program.ir->value_count, 20'000);
}

TEST(Inlining, FindsTheClassesThatOnlyRecursionReaches) {
  const Compiled compiled("b[i] = tree.size();", R"java(
    interface Tree { int size(); }
    record Fork(Tree left, Tree right) implements Tree {
      public int size() { return left.size() + right.size(); }
    }
    record Leaf(int size) implements Tree {}
    static Tree grow(int depth) {
      return depth == 0 ? new Leaf(1) : new Fork(grow(depth - 1), grow(depth - 1));
    }
    static Tree tree = grow(12);)java");
  EXPECT_TRUE(std::ranges::any_of(compiled.program.layout.classes,
                                  [](const Class* klass) { return klass->name == "Test$Leaf"; }));
}

TEST(Inlining, TakesDeepNestsOfLoops) {
  const std::string loops = repeated(24, "for (int k{0} = 0; k{0} < n; k{0}++) ");
  EXPECT_EQ(refusal_of("int[] t = {1, 2};" + loops + "b[i] += t[0]++;", ""), "none");
}

TEST(Limits, NameTheDepth) {
  EXPECT_EQ(refusal_of("b[i] = f0(i);", chain(90, "return {0}(x) + 1;")), "none");
  EXPECT_TRUE(refusal_of("b[i] = f0(i);", chain(100, "return {0}(x) + 1;"))
                  .ends_with("is past the limit of 96 nested calls"));
}

TEST(Limits, IncludeTheStackOfTheCompilingThread) {
  Compiled compiled("b[i] = f0(i);",
                    chain(90, "for (int k = 0; k < n; k++) x += {0}(x); return x;"));
  const auto compile_again = [](void* given) -> void* {
    EXPECT_THROW(static_cast<Compiled*>(given)->learn_from_exits(), Refusal);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, compile_again, &compiled), 0);
  pthread_join(thread, nullptr);
}

TEST(Limits, NameTheSize) {
  const std::string large = repeated(500, "x = x * 31 + {0};") + "return {0}(x);";
  EXPECT_TRUE(refusal_of("b[i] = f0(i);", chain(12, large))
                  .ends_with("is past the limit of 30000 bytecodes"));
}

}  // namespace
}  // namespace sunda::test
