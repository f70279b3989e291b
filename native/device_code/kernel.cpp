// The part of every kernel that is not Java: claiming items, records, partials and allocation.
#include <cstdint>

#include "device_code/abi.h"
#include "device_code/group.h"
#include "device_code/lane.h"

namespace sunda::device {
namespace {

using abi::Control;
using abi::Handle;
using abi::Launch;

/// Volatile reads in loops before an item is taken to be waiting for another thread.
constexpr uint32_t kMaxSpins = 1 << 17;
/// In handles. Doubling stops here, so that idle lanes do not hoard the pool.
constexpr uint32_t kLargestBuffer = 1 << 14;
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

template <class T>
T* at(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Control& control_of(const Launch& launch) { return *at<Control>(launch.control); }

template <class T>
T fetch_add(T& counter, T amount) {
  return __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}

template <class T>
T current(const T& counter) {
  return *static_cast<const volatile T*>(&counter);
}

uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

uint64_t next_claim_size(const Launch& launch, uint64_t total) {
  const auto chunk = static_cast<uint64_t>(launch.chunk);
  if (sunda_traits.is_on_host == 0) return chunk;
  const uint64_t claimed = current(control_of(launch).claimed);
  const uint64_t chunks = claimed < total ? ((total - claimed) >> launch.taper) / chunk : 0;
  return sunda_broadcast(chunk * (chunks == 0                   ? 1
                                  : chunks < launch.most_chunks ? chunks
                                                                : launch.most_chunks));
}

/// The number of items before the group's next `size`; past the end if it should stop.
uint64_t claim(const Launch& launch, uint64_t size) {
  Control& control = control_of(launch);
  uint64_t claimed = UINT64_MAX;
  if (sunda_lane() == 0) {
    const bool is_short_of_room =
        (sunda_traits.can_exit != 0 && current(control.records) >= launch.record_limit) ||
        (sunda_traits.allocates != 0 && current(control.pool_top) > launch.pool_low);
    if (!is_short_of_room && current(control.stop) == 0) {
      claimed = fetch_add(control.claimed, size);
    }
  }
  return sunda_broadcast(claimed);
}

struct Chunk {
  /// The number of items before it.
  uint64_t offset;
  /// It may be 0 or less.
  int32_t count;
  bool exists;
};

Chunk next_in_order(const Launch& launch, uint64_t total, bool is_first) {
  const uint64_t size = next_claim_size(launch, total);
  const bool is_dealt = sunda_traits.is_on_host == 0 && launch.is_dealt != 0;
  const uint64_t done = !is_dealt ? claim(launch, size) : is_first ? sunda_group() * size : total;
  return {done, static_cast<int32_t>(total - done < size ? total - done : size), done < total};
}

/// A tiled launch has fewer than 2^30 items.
Chunk next_in_tiles(const Launch& launch, int32_t total, bool is_first) {
  const auto row = static_cast<int32_t>(launch.row_items),
             size = static_cast<int32_t>(launch.chunk);
  const bool is_on_host = sunda_traits.is_on_host != 0;
  const auto number = static_cast<uint32_t>(is_on_host ? claim(launch, 1) : sunda_group());
  const uint32_t tile = number / abi::kWarpsPerBlock, tiles_per_band = (row - 1U) / size + 1;
  const auto column = static_cast<int32_t>(tile % tiles_per_band) * size;
  const uint32_t row_number =
      tile / tiles_per_band * abi::kWarpsPerBlock + number % abi::kWarpsPerBlock;
  const auto offset = static_cast<int32_t>(row_number * row + column);
  const int32_t room = row - column < total - offset ? row - column : total - offset;
  return {static_cast<uint32_t>(offset), room < size ? room : size,
          is_on_host ? number < abi::count_tiled_chunks(total, row, size) : is_first};
}

void write_partial(const Launch& launch, Lane& lane, int64_t* carried, int64_t key) {
  const uint64_t slot = fetch_add(control_of(launch).partials, 1U);
  int64_t* words = at<int64_t>(launch.partials) + slot * (1 + sunda_traits.carried_words);
  words[0] = key;
  sunda_take_carried(carried, words + 1);
  lane.mark = lane.top;
}

bool refill(const Launch& launch, Lane& lane, uint64_t handles) {
  Control& control = control_of(launch);
  const uint64_t size = handles > lane.buffer_size ? handles : lane.buffer_size;
  if (size > launch.pool_end - launch.pool_begin) return false;
  const uint64_t start = fetch_add(control.pool_top, size);
  if (start + size > launch.pool_end) return false;
  fetch_add(control.refills, 1U);
  lane.mark = lane.top = static_cast<Handle>(start);
  lane.limit = static_cast<Handle>(start + size);
  if (lane.buffer_size < kLargestBuffer) lane.buffer_size *= 2;
  return true;
}

Handle allocate(const Launch& launch, Lane& lane, uint64_t handles) {
  if (handles > lane.limit - lane.top) [[unlikely]] {
    if (!refill(launch, lane, handles)) return 0;
  }
  const Handle object = lane.top;
  lane.top += static_cast<Handle>(handles);
  lane.allocated_handles += handles;
  return object;
}

void run_item(const Launch& launch, Lane& lane, int64_t* carried, int64_t item) {
  lane.random_state = scramble(launch.seed ^ scramble(item));
  lane.spins = lane.identities = 0;
  sunda_item(&launch, &lane, item, carried);
  lane.top = lane.mark;
}

/// Lanes take adjacent items.
void run_chunk(const Launch& launch, Lane& lane, int64_t* carried, int64_t first, int32_t count) {
  if (sunda_traits.is_on_host == 0) {
    for (int32_t k = sunda_lane(); k < count; k += sunda_lanes())
      run_item(launch, lane, carried, first + k);
    return;
  }
  for (int32_t done = 0; done < count;) {
    const int32_t batch = sunda_batch(count - done < sunda_lanes() ? count - done : sunda_lanes());
    if (sunda_lane() < batch) run_item(launch, lane, carried, first + done + sunda_lane());
    done += batch;
  }
}

/// Each lane folds a run of adjacent items.
void fold_chunk(const Launch& launch, Lane& lane, int64_t* carried, int64_t first, int32_t count) {
  const int32_t steps = (count + sunda_lanes() - 1) / sunda_lanes();
  const int32_t begin = sunda_lane() * steps;
  for (int32_t step = 0; step < steps; step++) {
    if (begin + step < count) run_item(launch, lane, carried, first + begin + step);
  }
  const int32_t end = begin + steps < count ? begin + steps : count;
  if (begin < count) write_partial(launch, lane, carried, first + end - 1);
}

}  // namespace

extern "C" {

bool sunda_must_pause(const Control* control) { return current(control->pause) != 0; }

void sunda_pause(const Launch* launch) {
  sunda_call_host(launch->safepoint, launch->safepoint_argument);
}

/// Gives the record, for the caller to fill in after its header.
int64_t* sunda_add_record(const Launch* launch, int64_t item, uint32_t exit, uint32_t cause,
                          uint32_t class_id) {
  const uint64_t slot = fetch_add(control_of(*launch).records, 1U);
  int64_t* words = at<int64_t>(launch->records) + slot * sunda_traits.record_words;
  *reinterpret_cast<abi::RecordHeader*>(words) = {item, static_cast<uint16_t>(exit),
                                                  static_cast<uint16_t>(cause), class_id};
  return words;
}

/// Null if the pool is exhausted, as for arrays.
Handle sunda_allocate_object(const Launch* launch, Lane* lane, uint32_t class_id,
                             uint32_t handles) {
  const Handle object = allocate(*launch, *lane, handles);
  if (object != 0) [[likely]] {
    *reinterpret_cast<uint32_t*>(at<uint64_t>(launch->arena) + static_cast<int32_t>(object)) =
        class_id;
  }
  return object;
}

Handle sunda_allocate_array(const Launch* launch, Lane* lane, uint32_t class_id, uint32_t length,
                            uint32_t element_size) {
  constexpr uint64_t kHeaderWords = sizeof(abi::ArrayHeader) / abi::kHandleBytes;
  const uint64_t words =
      (uint64_t{length} * element_size + abi::kHandleBytes - 1) / abi::kHandleBytes;
  const Handle array = allocate(*launch, *lane, kHeaderWords + words);
  if (array == 0) [[unlikely]] {
    return 0;
  }
  // Whole words, which stay single stores when they are scattered from vector lanes.
  uint64_t* start = at<uint64_t>(launch->arena) + static_cast<int32_t>(array);
  start[0] = class_id | uint64_t{length} << 32;
  start[1] = (array + kHeaderWords) * abi::kHandleBytes;
  start[2] = 0;
  for (uint64_t k = 0; k < words; k++) start[kHeaderWords + k] = 0;
  return array;
}

/// Before a store of `value` into `holder`: an older object that gets a new one keeps the item's.
void sunda_note_link(const Launch* launch, Lane* lane, Handle holder, Handle value) {
  const bool holder_is_new = holder - lane->mark < lane->top - lane->mark;
  if (value >= launch->pool_begin && !holder_is_new) lane->mark = lane->top;
}

void sunda_keep_objects(Lane* lane) { lane->mark = lane->top; }

Handle sunda_new_identity(Lane* lane) { return ++lane->identities | 1U << 31; }

bool sunda_may_spin(Lane* lane) { return ++lane->spins < kMaxSpins; }

uint64_t sunda_random(Lane* lane) { return scramble(lane->random_state += kGoldenRatio); }

void sunda_kernel(const Launch* launch) {
  Lane lane{};
  lane.buffer_size = launch->buffer_size;
  int64_t carried[abi::kMaxCarried];
  sunda_clear_carried(carried);
  const auto total = static_cast<uint64_t>(launch->end) - static_cast<uint64_t>(launch->begin);
  const bool is_ordered = sunda_traits.is_ordered != 0;

  const bool is_tiled = sunda_traits.may_tile != 0 && launch->row_items != 0;
  for (bool is_first = true;; is_first = false) {
    const auto [offset, count, exists] =
        is_tiled ? next_in_tiles(*launch, static_cast<int32_t>(total), is_first)
                 : next_in_order(*launch, total, is_first);
    if (!exists) break;
    const int64_t first = launch->begin + static_cast<int64_t>(offset);
    if (is_ordered) {
      fold_chunk(*launch, lane, carried, first, count);
    } else {
      run_chunk(*launch, lane, carried, first, count);
    }
    if (sunda_traits.polls != 0 && sunda_must_pause(&control_of(*launch))) [[unlikely]] {
      sunda_pause(launch);
    }
  }

  if (sunda_traits.carried_words != 0 && !is_ordered) write_partial(*launch, lane, carried, 0);
  if (sunda_traits.allocates != 0 && lane.allocated_handles != 0) {
    fetch_add(control_of(*launch).allocated_bytes, lane.allocated_handles * abi::kHandleBytes);
  }
}

}  // extern "C"

}  // namespace sunda::device
