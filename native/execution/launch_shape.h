// How a launch is divided among groups, and the room that it then needs, for every device.
#pragma once
#include <cstdint>

#include "execution/round.h"

namespace sunda {

struct LaunchShape {
  /// The most items for one launch: fewer than were asked for if their partials would not fit.
  int64_t items = 0;
  int groups = 1;
  int64_t chunk = 1;
  /// The most chunks in one claim.
  int64_t most_chunks = 1;
  /// As in `abi::Launch`.
  uint32_t row_items = 0;
  bool is_dealt = false;
  uint32_t record_limit = 1;
  int64_t record_bytes = 0, partial_bytes = 0, pool_bytes = 0;
};

struct LaunchRequest {
  int64_t items = 0;
  /// How many launches the round has, and how many of them need room at once.
  int launches = 1, concurrent = 1;
  /// For a device whose groups are the host's workers.
  int threads = 1;
};

/// Never 0 for some items.
double total_work(const Round& round, Range items);

LaunchShape shape_launch(const Round& round, const LaunchRequest& request);

/// If a launch with this shape ran short of pool, makes later ones of its kernel get more.
void learn_pool_use(const Round& round, const LaunchShape& shape, const abi::Control& control);

/// The pool's bounds in the arena, as `abi::Launch` has them.
struct PoolBounds {
  PoolBounds(const Round& round, const LaunchShape& shape);

  /// The size of the arena with its pool. Kernels may read any field at any handle up to `end`.
  int64_t end_bytes() const { return int64_t{end} * abi::kHandleBytes + abi::kNullBytes; }

  abi::Handle begin, low, end;
};

}  // namespace sunda
