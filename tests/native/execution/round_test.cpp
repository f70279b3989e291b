#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "execution/fakes.h"
#include "support/refusal.h"
#include "support/settings.h"

namespace sunda::test {
namespace {

using Use = Stream::Use;
constexpr int32_t kItems = 150'000;
constexpr Range kAll{0, kItems};
constexpr int64_t kArrayBytes = int64_t{4} * kItems;
/// Counters, the arena and padding.
constexpr int64_t kOverheadBytes = 32 << 10;

int32_t initial(int64_t element) { return static_cast<int32_t>(-element - 1); }

/// The first element that is not as expected, or -1.
int64_t first_wrong(const std::vector<int32_t>& values,
                    const std::function<int64_t(int64_t)>& expected) {
  for (int64_t k = 0; k < std::ssize(values); ++k) {
    if (values[k] != expected(k)) return k;
  }
  return -1;
}

bool increment(Item& item) {
  item.store(0, item.index, item.load(0, item.index) + 1);
  return true;
}

struct Totals {
  int rounds = 0;
  std::set<int64_t> exited;
  int64_t sum = 0;
};

class Rounds : public testing::Test {
 protected:
  ~Rounds() override { mutable_settings() = {}; }

  virtual std::string mode() const { return "sim"; }

  RoundResult run(Range items) {
    if (!device) device = open_device(mode() == "sim" ? "sim" : "cpu");
    return stream.run_round(*device, items, mode() == "in_place");
  }

  Totals run_to_end(Range items) {
    Totals totals;
    for (; !items.empty(); ++totals.rounds) {
      const RoundResult result = run(items);
      EXPECT_EQ(result.failure, "");
      if (result.end == items.begin) throw std::runtime_error("a round made no progress");
      for (size_t k = 0; k < result.records.size(); k += stream.program.record_words) {
        EXPECT_TRUE(totals.exited.insert(result.records[k]).second);
        totals.sum += result.records[k + abi::kRecordHeaderWords];
      }
      for (size_t k = 0; k < result.partials.size(); k += 2) totals.sum += result.partials[k + 1];
      items.begin = result.end;
    }
    return totals;
  }

  std::unique_ptr<Device> device;
  Stream stream;
  const std::vector<std::vector<int32_t>>& values = stream.table.values;
};

class EveryMode : public Rounds, public testing::WithParamInterface<std::string> {
  std::string mode() const override { return GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(, EveryMode, testing::Values("sim", "copies", "in_place"),
                         [](const auto& info) { return info.param; });

class InPlace : public Rounds {
  std::string mode() const override { return "in_place"; }
};

TEST_P(EveryMode, StencilReadsItsNeighbours) {
  stream.add_array(kItems, Use::kRead, [](Range r) { return Range{r.begin - 1, r.end + 1}; });
  stream.add_array(kItems, Use::kDense);
  stream.body = [](Item& item) {
    item.store(1, item.index, item.load(0, item.index - 1) + item.load(0, item.index + 1));
    return true;
  };
  EXPECT_EQ(run_to_end({1, kItems - 1}).rounds, 1);
  EXPECT_EQ(first_wrong(values[1],
                        [](int64_t k) { return initial(k) * (k == 0 || k == kItems - 1 ? 1 : 2); }),
            -1);
}

TEST_P(EveryMode, ItemsThatExitLeaveTheirDenseElementAlone) {
  stream.add_array(kItems, Use::kReadAndDense);
  stream.kernel.traits.can_exit = true;
  stream.record_limit = 20;
  stream.body = [](Item& item) { return item.index % 1000 != 7 && increment(item); };
  const Totals totals = run_to_end(kAll);
  EXPECT_GT(totals.rounds, 3);
  EXPECT_EQ(totals.exited.size(), kItems / 1000);
  EXPECT_EQ(first_wrong(values[0], [](int64_t k) { return initial(k) + (k % 1000 != 7); }), -1);
}

TEST_P(EveryMode, ScatteredUpdatesHappenOnceThoughRoundsStopEarly) {
  const auto everywhere = [](Range) { return kAll; };
  stream.add_array(kItems, Use::kReadAndMarked, everywhere, everywhere);
  stream.kernel.traits.can_exit = true;
  stream.record_limit = 3;
  stream.body = [](Item& item) {
    const int64_t k = item.index * 7919 % kItems;
    item.store(0, k, item.load(0, k) + 1);
    return item.index % 10'000 != 0;
  };
  EXPECT_GT(run_to_end(kAll).rounds, 1);
  EXPECT_EQ(first_wrong(values[0], [](int64_t k) { return initial(k) + 1; }), -1);
}

TEST_P(EveryMode, LaterUploadsDoNotOverwriteEarlierWrites) {
  // Each item reads an element that, by intervals, an earlier slice might have written.
  stream.add_array(
      2 * kItems, Use::kReadAndMarked, [](Range r) { return Range{r.begin, r.end + 1}; },
      [](Range r) { return Range{2 * r.begin, 2 * r.end}; });
  stream.body = [](Item& item) {
    item.store(0, 2 * item.index, item.load(0, item.index | 1));
    return true;
  };
  run_to_end(kAll);
  EXPECT_EQ(first_wrong(values[0], [](int64_t k) { return initial(k % 2 == 0 ? k / 2 | 1 : k); }),
            -1);
}

TEST_P(EveryMode, RowsAreReachedThroughTheirHeaders) {
  std::vector<abi::Handle> rows;
  for (int32_t k = 0; k < 3000; ++k) rows.push_back(stream.add_row(k % 50));
  stream.program.layout.elements[static_cast<int>(Kind::kInt)] = {.read = true, .written = true};
  stream.body = [&](Item& item) {
    const abi::Handle row = rows[item.index];
    for (int k = 1; k < item.index % 50; k += 2)
      item.store_through(row, k, item.load_through(row, k - 1));
    return true;
  };
  run_to_end({0, 3000});
  for (const auto& row : values)
    ASSERT_EQ(first_wrong(row, [](int64_t k) { return initial(k & ~1); }), -1);
}

TEST_P(EveryMode, PartialsAndRecordsAddUp) {
  stream.add_array(kItems, Use::kRead);
  stream.carry_sum();
  stream.kernel.traits.can_exit = true;
  stream.record_limit = 10;
  stream.body = [](Item& item) {
    item.sum -= item.load(0, item.index);
    return item.index % 3001 != 0;
  };
  EXPECT_EQ(run_to_end(kAll).sum, int64_t{kItems} * (kItems + 1) / 2);
}

TEST_P(EveryMode, OrderedPartialsCoverAdjacentItems) {
  stream.carry_sum();
  stream.program.ordered = true;
  stream.body = [](Item& item) { return ++item.sum != 0; };
  const RoundResult result = run(kAll);
  std::map<int64_t, int64_t> counts;
  for (size_t k = 0; k < result.partials.size(); k += 2)
    counts[result.partials[k]] = result.partials[k + 1];
  int64_t next = 0;
  for (const auto [last, count] : counts) EXPECT_EQ(next += count, last + 1);
  EXPECT_EQ(next, kItems);
}

TEST_P(EveryMode, RoomForOneRecordRunsOneItemAtATime) {
  mutable_settings().test.records = 1;
  stream.kernel.traits.can_exit = true;
  stream.body = [](Item& item) { return item.index % 10 != 9; };
  const RoundResult result = run({0, 100});
  EXPECT_EQ(result.end, 10);
  EXPECT_EQ(result.records.size(), stream.program.record_words);
}

TEST_P(EveryMode, PublishedObjectsComeBackAndTheSentArenaStays) {
  stream.program.allocates = stream.program.publishes = true;
  stream.body = [](Item& item) {
    const abi::Handle object = item.allocate(1);
    item.at<int64_t>(object) = 42;
    item.at<abi::Handle>(abi::kStatics) = object;
    return true;
  };
  const RoundResult result = run({0, 1});
  const auto* words = reinterpret_cast<const int64_t*>(result.arena.data());
  ASSERT_EQ(result.arena.size(), (result.pool_begin + 1) * abi::kHandleBytes);
  EXPECT_EQ(words[abi::kStatics], result.pool_begin);
  EXPECT_EQ(words[result.pool_begin], 42);
  EXPECT_EQ(stream.arena[abi::kStatics], 0);
}

TEST_P(EveryMode, ThePoolGrowsUntilItemsFit) {
  stream.program.allocates = stream.kernel.traits.can_exit = true;
  stream.body = [](Item& item) { return item.allocate(1 << 20) != 0; };
  EXPECT_EQ(run_to_end({0, 1}).exited.size(), 1);
  EXPECT_EQ(run_to_end({0, 1}).exited.size(), 0);
}

TEST_F(Rounds, MovesOnlyWhatIsNeededAndEachPartOnce) {
  stream.add_array(kItems, Use::kRead, [](Range) { return kAll; });
  stream.add_array(kItems, Use::kDense);
  stream.body = [](Item& item) {
    item.store(1, item.index, item.load(0, kItems - 1 - item.index));
    return true;
  };
  const RoundCosts costs = run(kAll).costs;
  EXPECT_GT(costs.launches, 4);
  EXPECT_NEAR(costs.uploaded_bytes, kArrayBytes, kOverheadBytes);
  EXPECT_NEAR(costs.downloaded_bytes, kArrayBytes, kOverheadBytes);
  EXPECT_EQ(first_wrong(values[1], [](int64_t k) { return initial(kItems - 1 - k); }), -1);
}

TEST_F(Rounds, NeverWritesTheNeighboursOfMarkedElements) {
  stream.add_array(kItems, Use::kMarked);
  stream.body = [](Item& item) {
    if (item.index % 3 == 0) item.store(0, item.index, 5);
    return true;
  };
  EXPECT_GT(run(kAll).costs.launches, 1);
  for (int k = 0; k < kItems; ++k) ASSERT_EQ(stream.table.writes[0][k], k % 3 == 0 ? 1 : 0) << k;
}

TEST_F(Rounds, DataLargerThanTheCapGoesThroughInRounds) {
  mutable_settings().device_memory = 100 << 10;
  stream.add_array(kItems, Use::kReadAndDense);
  stream.body = increment;
  EXPECT_GT(run_to_end(kAll).rounds, 6);
  EXPECT_EQ(first_wrong(values[0], [](int64_t k) { return initial(k) + 1; }), -1);
}

TEST_F(Rounds, DataThatCannotBeCutFails) {
  mutable_settings().device_memory = 100 << 10;
  stream.add_array(kItems, Use::kRead, [](Range) { return kAll; });
  const RoundResult result = run(kAll);
  EXPECT_EQ(result.end, 0);
  EXPECT_TRUE(result.failure.starts_with("one item can reach")) << result.failure;
}

TEST_F(Rounds, ARejectedRoundWritesNothing) {
  stream.add_array(kItems, Use::kReadAndDense);
  stream.program.atomics.need_validation = true;
  stream.program.layout.fields = {{.access = {.atomic = true}}};
  stream.body = increment;
  stream.validate = [&](std::span<const std::byte> arena, const auto& /*write_arrays*/) {
    return arena.size() != stream.arena.size() * 8;
  };
  const RoundResult result = run(kAll);
  EXPECT_TRUE(result.rejected);
  EXPECT_EQ(result.end, 0);
  EXPECT_EQ(first_wrong(values[0], initial), -1);
}

TEST_F(Rounds, AFaultInAnyCallLeavesExactlyThePrefixCommitted) {
  constexpr Range kSome{0, 40'000};
  std::set<int64_t> ends;
  for (int call = 2; !ends.contains(kSome.end); ++call) {
    mutable_settings().test.fault = fmt::format("any:{}{}", call, call % 2 == 0 ? "+" : "");
    device = open_device("sim");
    Stream faulty;
    faulty.add_array(kSome.end, Use::kReadAndDense);
    faulty.body = increment;
    const RoundResult result = faulty.run_round(*device, kSome);
    EXPECT_EQ(result.failure.empty(), result.end == kSome.end);
    ASSERT_EQ(first_wrong(faulty.table.values[0],
                          [&](int64_t k) { return initial(k) + (k < result.end); }),
              -1);
    ends.insert(result.end);
  }
  EXPECT_TRUE(ends.contains(0));
}

TEST_F(InPlace, LongItemsLetArraysMove) {
  stream.add_array(8, Use::kReadAndDense);
  const abi::Handle row = stream.add_row(8);
  stream.body = [&](Item& item) {
    for (const int start = stream.table.moves; stream.table.moves < start + 2;) item.poll();
    item.store_through(row, item.index, 9);
    return increment(item);
  };
  EXPECT_EQ(run({0, 8}).end, 8);
  EXPECT_EQ(first_wrong(values[0], [](int64_t k) { return initial(k) + 1; }), -1);
  EXPECT_EQ(values[1], std::vector(8, 9));
}

TEST_F(InPlace, HarmfulPinsEndTheRound) {
  stream.add_array(kItems, Use::kReadAndDense);
  stream.table.pins_are_harmful = true;
  stream.body = [&](Item& item) {
    while (stream.table.moves == 0) item.poll();
    return increment(item);
  };
  const int64_t end = run(kAll).end;
  EXPECT_GT(end, 0);
  EXPECT_LT(end, kItems);
  EXPECT_EQ(first_wrong(values[0], [&](int64_t k) { return initial(k) + (k < end); }), -1);
}

}  // namespace
}  // namespace sunda::test
