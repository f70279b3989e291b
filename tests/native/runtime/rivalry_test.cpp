#include "runtime/rivalry.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace sunda {
namespace {

using namespace std::chrono_literals;

constexpr int kFirst = 1, kRival = 2;

Rivalry<int> with_rival() {
  return {std::make_unique<const int>(kFirst), 100ms,
          [] { return std::make_unique<const int>(kRival); }};
}

/// Runs one round, and tells which kernel had it.
int run(Rivalry<int>& rivalry, std::chrono::milliseconds first_takes,
        std::chrono::milliseconds rival_takes) {
  const int& chosen = rivalry.choose(true);
  rivalry.record(chosen, chosen == kFirst ? first_takes : rival_takes, 1);
  return chosen;
}

TEST(Rivalry, MakesNoRivalUntilThatIsPaidFor) {
  Rivalry<int> rivalry = with_rival();
  for (int round = 0; round < 5; round++) EXPECT_EQ(run(rivalry, 10ms, 1ms), kFirst);
  for (int round = 0; round < 5; round++) EXPECT_EQ(run(rivalry, 10ms, 1ms), kRival);
  EXPECT_FALSE(rivalry.is_open());
}

TEST(Rivalry, AFarSlowerRivalRunsOnce) {
  Rivalry<int> rivalry = with_rival();
  EXPECT_EQ(run(rivalry, 50ms, 500ms), kFirst);
  EXPECT_EQ(run(rivalry, 50ms, 500ms), kRival);
  EXPECT_EQ(run(rivalry, 50ms, 500ms), kFirst);
  EXPECT_FALSE(rivalry.is_open());
}

TEST(Rivalry, TheLoserReturnsWhenTheWinnerSlowsDown) {
  Rivalry<int> rivalry = with_rival();
  for (int round = 0; round < 4; round++) run(rivalry, 50ms, 60ms);
  EXPECT_EQ(run(rivalry, 90ms, 60ms), kFirst);
  EXPECT_EQ(run(rivalry, 90ms, 60ms), kFirst);
  EXPECT_EQ(run(rivalry, 90ms, 60ms), kRival);
}

TEST(Rivalry, ARivalThatCannotBeMadeChangesNothing) {
  Rivalry<int> rivalry(
      std::make_unique<const int>(kFirst), 0ms,
      []() -> std::unique_ptr<const int> { throw std::runtime_error("too large"); });
  for (int round = 0; round < 3; round++) EXPECT_EQ(run(rivalry, 1ms, 1ms), kFirst);
  EXPECT_FALSE(rivalry.is_open());
}

}  // namespace
}  // namespace sunda
