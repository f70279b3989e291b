// A round runs a prefix of a range of items on one device, and commits what they wrote to the
// arrays outside the arena. The caller commits the arena, handles the records and starts the next.
#pragma once
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "codegen/kernel.h"
#include "device_code/abi.h"
#include "devices/device.h"
#include "execution/residence.h"
#include "program/array_table.h"
#include "support/workers.h"

namespace sunda {

/// A primitive array whose elements are not in the arena. What the kernel does to it follows from
/// its `ArrayUse` and, if it has a header, from `ImageLayout::elements`.
struct OutsideArray {
  Kind kind = Kind::kInt;
  int32_t length = 0;
  int32_t use = -1;        ///< Index into `Program::arrays`, or -1.
  abi::Handle header = 0;  ///< Of its `abi::ArrayHeader`, or 0.
  int32_t kept = -1;       ///< Its index in `Round::residence`, or -1.
};

/// A kernel that is ready to run on one device. Any number of rounds may use it at once.
struct LoadedKernel {
  /// Thread-safe. Throws Refusal.
  LoadedKernel(Device& device, const Program& program, Kernel kernel);

  Device& device;
  const Kernel kernel;
  const std::unique_ptr<const DeviceCode> code;

  /// What earlier rounds have taught: the pool that they needed, what one item may allocate, and
  /// the time that a unit of `Footprint::work` takes in place (0 until it is known).
  mutable std::atomic<int64_t> pool_bytes = 0, item_bytes = 128;
  mutable std::atomic<double> nanos_per_work = 0;
};

/// What it would mean to pin a round's arrays.
enum class Pinning : uint8_t { kHarmful, kStallsCollector, kFree };

/// What to generate for `device`. Where it can work in place, `pinning` decides, anew for each
/// round.
Target target_for(const Device& device, const Program& program, Pinning pinning);

/// For `Atomics::need_validation`: gets the resulting arena, on the calling thread, before any
/// array is written. False discards the round. After true, the round cannot fail. Before it says so
/// it may call `write_arrays`, which then needs no other thread.
using Validation = std::function<bool(std::span<const std::byte> arena,
                                      const std::function<void()>& write_arrays)>;

struct Round {
  const Program& program;
  /// Its `assumed` proofs hold for `items`.
  const LoadedKernel& loaded;
  Workers& workers;
  /// Index k is `arrays[k]`.
  ArrayTable& table;

  /// Not empty.
  Range items;
  /// As for `footprint_of`.
  std::span<const int64_t> root_values;
  /// `footprint_of` for `items`.
  const Footprint& footprint;
  /// One for each of `Program::inputs`. kDirty words are ignored, and so are the kData words of
  /// outside arrays. For an array in the arena, kData is the offset of element 0 in the arena.
  std::span<const int64_t> inputs;
  std::span<const OutsideArray> arrays;
  /// Null, or current on the kernel's device. What is written there is not committed.
  Residence* residence = nullptr;

  /// All of the arena but the pool, in any host memory that is aligned to 16 bytes. It may be empty
  /// if the kernel uses no handle and does not allocate. The round changes only `data` and `dirty`
  /// in the headers of outside arrays, and perhaps `observed` flags.
  std::span<std::byte> arena;
  /// False if none of the locations that the program may write happens to be in it.
  bool arena_is_writable = true;
  abi::Handle type_tests = 0;

  /// The round ends soon after this many records.
  uint32_t record_limit = 1 << 16;
  /// In place, it runs no more items than this.
  int64_t item_limit = INT64_MAX;
  uint64_t seed = 0;
  Validation validate;
  /// Measure `RoundCosts::kernel`, which takes a GPU a few microseconds.
  bool timed = false;
};

struct RoundCosts {
  int64_t uploaded_bytes = 0, downloaded_bytes = 0, allocated_bytes = 0;
  int64_t launches = 0, refills = 0;
  /// The time in which some kernel ran, and the rest of the round.
  std::chrono::nanoseconds kernel{}, transfer{};
};

struct RoundResult {
  /// Items [items.begin, end) ran and their writes to outside arrays are committed. All that
  /// follows is theirs alone. No other item has had any effect.
  ///
  /// Without `failure` or `rejected`, at least one item ran. A round ends early when records, pool
  /// or device memory run short, or when pinning must stop.
  int64_t end = 0;
  /// Why the device cannot go on, if it cannot. If the kernel writes the arena, no item ran.
  std::string failure;
  /// `validate` said no, so no item ran.
  bool rejected = false;

  /// `Program::record_words` for each record. An item's records are in the order it wrote them.
  std::vector<int64_t> records;
  /// A key and the carried values for each partial, in no order.
  std::vector<int64_t> partials;
  /// The arena as the kernel left it, with the used part of the pool, which starts at `pool_begin`.
  /// Empty if `Round::arena` serves as well: the kernel writes nothing there, and no record or
  /// partial can refer to the pool.
  std::span<const std::byte> arena;
  abi::Handle pool_begin = 0;
  /// Owns the memory of `arena`.
  Block arena_memory;

  RoundCosts costs;
};

/// Call it on a Java thread; it may be called on many at once. It throws nothing.
/// It obeys the test settings `records` and `pool_bytes`.
RoundResult run_round(const Round& round);

}  // namespace sunda
