#include "compiler/compiled.h"
#include "compiler/interval.h"

namespace sunda::test {
namespace {

/// Whether a kernel that holds up the collector would stop for it in the body's only loop.
bool polls(std::string_view body) {
  const Compiled compiled(body);
  const Proofs proofs = compiled.footprint({0, Compiled::kLength}).proofs;
  bool found = false;
  compiled.program.ir->for_each_value([&](const ir::Value& value) {
    found |= value.is(ir::Op::kPoll) && (proofs.facts[value.id] & kBrief) == 0;
  });
  return found;
}

TEST(Polls, AreLeftOutOfShortLoops) {
  EXPECT_FALSE(polls("int s = i; for (int k = 0; k < 100 * n; k++) s = s * 31 + k; b[i] = s;"));
}

TEST(Polls, AreLeftOutOfAWalkAlongAnArray) {
  EXPECT_FALSE(polls("int s = i; for (int v : m[i]) s = s * 31 + v; b[i] = s;"));
}

TEST(Polls, StayInALongLoopThatReadsOneElement) {
  EXPECT_TRUE(
      polls("int s = i; for (int k = 0, e = a[i]; k < e; k++) s = s * 31 + a[5]; b[i] = s;"));
}

TEST(Polls, StayInALoopWhoseCounterWraps) {
  EXPECT_TRUE(polls("int s = i; for (int k = 11; k != n; k++) s = s * 31 + k; b[i] = s;"));
}

}  // namespace
}  // namespace sunda::test
