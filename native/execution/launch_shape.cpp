#include "execution/launch_shape.h"

#include <algorithm>
#include <cmath>

#include "execution/ranges.h"
#include "support/settings.h"

namespace sunda {
namespace {

/// The host combines partials one by one.
constexpr int64_t kPartialsPerLaunch = 100'000, kPartialsPerRound = 200'000;
/// Enough that the last chunk is a small part of a group's work, however uneven the items are.
constexpr int64_t kClaimsPerGroup = 64, kFewestClaimsPerGroup = 4;
constexpr int64_t kLargestChunk = 1 << 30;
/// A kernel polls after each chunk, and within an item only if that is long. About a millisecond.
constexpr double kWorkBetweenPolls = 1 << 22;
constexpr int64_t kWorkOutsideLoops = 64;
/// More go in whole blocks.
constexpr int kFewGroups = 64;
constexpr int64_t kMostTiledItems = 1 << 29;
constexpr double kLeastTiledWork = 512;
/// Every item in flight may become a record, which the JVM must then finish.
constexpr int64_t kMostItemsAtRisk = 4 << 20, kMostRecordBytes = 1 << 30;
constexpr int64_t kLargestRiskyClaim = 4096;
constexpr int64_t kSmallestPool = 4 << 20, kLargestPool = int64_t{8} << 30;
constexpr int64_t kLargestHostPool = 1 << 30;
constexpr int64_t kArenaLimit = (int64_t{1} << 31) * abi::kHandleBytes;
constexpr int64_t kWordBytes = sizeof(int64_t);

int64_t largest_pool(const Round& round) {
  const auto fixed = static_cast<int64_t>(settings().test.pool_bytes);
  const auto free = static_cast<int64_t>(round.loaded.device.memory().available());
  const bool on_host = round.loaded.code->resident_groups() == 0;
  const int64_t most = fixed != 0 ? fixed : on_host ? kLargestHostPool : kLargestPool;
  // A pool may overshoot its end, and handles must not wrap when it does.
  const int64_t reachable = (kArenaLimit - std::ssize(round.arena)) / 2;
  // One that holds results comes back to the host whole.
  const int64_t receivable =
      round.program.publishes ? static_cast<int64_t>(settings().host_memory / 2) : most;
  return std::max<int64_t>(std::min({most, free / 2, reachable, receivable}), 0);
}

class Shaper {
 public:
  Shaper(const Round& round, const LaunchRequest& request)
      : round_(round),
        program_(round.program),
        request_(request),
        lanes_(round.loaded.kernel.lanes),
        resident_(round.loaded.code->resident_groups()),
        groups_(resident_ != 0 ? resident_ : request.threads),
        partials_(std::min(kPartialsPerLaunch, kPartialsPerRound / request.launches)) {
    shape_.items = request.items;
    shape_.record_limit = std::max(round.record_limit, 1U);
  }

  LaunchShape shape() {
    if (!program_.carried.empty()) limit_lanes_for_partials();
    if (program_.allocates) size_pool();
    if (round_.loaded.kernel.traits.can_exit) limit_items_for_records();
    choose_chunk();
    shape_.groups = static_cast<int>(std::min(groups_, divide_up(shape_.items, shape_.chunk)));
    if (resident_ != 0 && shape_.groups > kFewGroups)
      shape_.groups = static_cast<int>(round_up(shape_.groups, abi::kWarpsPerBlock));
    if (round_.loaded.kernel.may_tile && !shares_items()) try_tiles(*program_.row_length);
    // Items that start together could not be stopped anyway, and a claim takes a microsecond.
    shape_.is_dealt = resident_ != 0 && shape_.groups * shape_.chunk >= shape_.items;
    size_results();
    return shape_;
  }

 private:
  void limit_lanes(int64_t lanes) { groups_ = std::clamp<int64_t>(lanes / lanes_, 1, groups_); }

  void limit_items_in_flight(int64_t items) {
    in_flight_ = std::clamp<int64_t>(items, 1, in_flight_);
    limit_lanes(in_flight_);
  }

  void limit_lanes_for_partials() {
    limit_lanes(partials_);
    if (resident_ == 0) return;
    // Running takes work / lanes and combining takes lanes, so their sum is least at the root.
    const double best = std::sqrt(total_work(round_, {0, shape_.items}));
    limit_lanes(static_cast<int64_t>(std::clamp(best, 2.0 * resident_, 1e9)));
  }

  /// The upper half of the pool is for the items that are in flight when the lower half is used up.
  void size_pool() {
    const int64_t item_bytes = round_.loaded.item_bytes;
    const int64_t lanes = std::min(groups_ * lanes_, shape_.items);
    const int64_t wanted =
        std::max({round_.loaded.pool_bytes.load(), kSmallestPool, 4 * lanes * item_bytes});
    const int64_t most = largest_pool(round_);
    shape_.pool_bytes = settings().test.pool_bytes != 0 ? most : std::min(wanted, most);
    limit_lanes(shape_.pool_bytes / 4 / item_bytes);
    if (program_.publishes) limit_items_in_flight(shape_.pool_bytes / 2 / item_bytes);
  }

  void limit_items_for_records() {
    const auto free = static_cast<int64_t>(round_.loaded.device.memory().available());
    const int64_t bytes = std::min(free / 8 / request_.concurrent, kMostRecordBytes);
    int64_t room = bytes / 2 / std::max(program_.record_words * kWordBytes, kWordBytes);
    if (settings().test.records != 0) room = std::min<int64_t>(room, settings().test.records);
    shape_.record_limit = std::clamp<int64_t>(room, 1, shape_.record_limit);
    limit_items_in_flight(std::min(room / program_.records_per_item, kMostItemsAtRisk));
  }

  void choose_chunk() {
    const int64_t share = divide_up(shape_.items, groups_);
    const double worth_a_claim =
        round_.loaded.device.traits().chunk_work / total_work(round_, {0, 1});
    int64_t chunk = std::max(share / kClaimsPerGroup, std::min(static_cast<int64_t>(worth_a_claim),
                                                               share / kFewestClaimsPerGroup));
    // An idle core loses more than an idle vector lane. On a GPU it is the other way round.
    const bool spread = resident_ == 0 && share < lanes_;
    chunk = spread ? share : std::max(chunk / lanes_, int64_t{1}) * lanes_;

    chunk = shares_items() ? 1 : std::min(chunk, items_between_polls());

    const int64_t chunk_limit = program_.ordered ? std::max(partials_ / lanes_, int64_t{1}) : 0;
    if (chunk_limit != 0 && divide_up(shape_.items, chunk) > chunk_limit) {
      chunk = round_up(divide_up(shape_.items, chunk_limit), lanes_);
    }
    const int64_t largest = std::min(in_flight_ / groups_, kLargestChunk);
    if (chunk > largest) chunk = largest < lanes_ ? largest : largest / lanes_ * lanes_;
    if (chunk_limit != 0) shape_.items = std::min(shape_.items, chunk_limit * chunk);
    shape_.chunk = chunk;
    if (resident_ != 0) return;
    const int64_t at_risk = round_.loaded.kernel.traits.can_exit ? kLargestRiskyClaim : largest;
    const int64_t largest_claim = std::min({largest, at_risk, items_between_polls()});
    shape_.most_chunks = std::clamp<int64_t>(largest_claim / chunk, 1, UINT16_MAX);
  }

  /// Whether each group should run one item at a time, with its lanes sharing the item's loops.
  bool shares_items() const {
    // A group then has several items, and repeats for each what lies outside its loops.
    return round_.loaded.kernel.shares_loops && shape_.items < resident_ * lanes_ &&
           round_.footprint.work >=
               static_cast<double>(kWorkOutsideLoops * divide_up(shape_.items, resident_));
  }

  /// Each tile is a block of its own on a GPU, so its items must be worth starting one.
  void try_tiles(RowLength length) {
    const int64_t row = length.root < 0 ? length.constant : round_.root_values[length.root];
    const bool fills_lanes = row >= 8 * lanes_ || (row > 0 && row % lanes_ == 0);
    if (!fills_lanes || row > shape_.items / abi::kWarpsPerBlock ||
        shape_.items > kMostTiledItems || round_.footprint.work < kLeastTiledWork) {
      return;
    }
    shape_.row_items = static_cast<uint32_t>(row);
    shape_.chunk = lanes_;
    if (resident_ != 0)
      shape_.groups = static_cast<int>(abi::count_tiled_chunks(shape_.items, row, lanes_));
  }

  int64_t items_between_polls() const {
    if (!round_.loaded.kernel.target.polls) return kLargestChunk;
    const auto items = static_cast<int64_t>(kWorkBetweenPolls / total_work(round_, {0, 1}));
    return std::max(items / lanes_, int64_t{1}) * lanes_;
  }

  void size_results() {
    if (round_.loaded.kernel.traits.can_exit) {
      const int64_t in_flight =
          shape_.groups * shape_.chunk * shape_.most_chunks * program_.records_per_item;
      int64_t records = shape_.record_limit - 1 + in_flight;
      if (shape_.items < records)
        records = std::min(records, shape_.items * program_.records_per_item);
      shape_.record_bytes = records * program_.record_words * kWordBytes;
    }
    if (!program_.carried.empty()) {
      const int64_t writers =
          program_.ordered ? divide_up(shape_.items, shape_.chunk) : shape_.groups;
      shape_.partial_bytes = writers * lanes_ * (1 + std::ssize(program_.carried)) * kWordBytes;
    }
  }

  const Round& round_;
  const Program& program_;
  const LaunchRequest request_;
  const int64_t lanes_;
  const int resident_;
  int64_t groups_;
  const int64_t partials_;
  /// The most items that may have been claimed but not finished.
  int64_t in_flight_ = INT64_MAX;
  LaunchShape shape_;
};

}  // namespace

double total_work(const Round& round, Range items) {
  return static_cast<double>(items.size()) * std::max(round.footprint.work, 1.0);
}

LaunchShape shape_launch(const Round& round, const LaunchRequest& request) {
  return Shaper(round, request).shape();
}

void learn_pool_use(const Round& round, const LaunchShape& shape, const abi::Control& control) {
  const PoolBounds pool(round, shape);
  if (!round.program.allocates || control.pool_top <= pool.low) return;
  round.loaded.pool_bytes = std::min(4 * shape.pool_bytes, kLargestPool);
  if (control.pool_top > pool.end) {
    round.loaded.item_bytes = std::min(8 * round.loaded.item_bytes, kLargestPool);
  }
}

PoolBounds::PoolBounds(const Round& round, const LaunchShape& shape)
    : begin(round_up(std::ssize(round.arena), Partition::kAlignment) / abi::kHandleBytes),
      low(begin + shape.pool_bytes / 2 / abi::kHandleBytes),
      end(begin + shape.pool_bytes / abi::kHandleBytes) {}

}  // namespace sunda
