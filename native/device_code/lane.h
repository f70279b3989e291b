// What kernel.cpp and the code that `lower` generates agree on.
#pragma once
#include <cstdint>

#include "device_code/abi.h"

namespace sunda::device {

/// The constant `sunda_traits`, by which each kernel keeps only the parts that it needs.
struct Traits {
  int32_t carried_words;
  int32_t record_words;
  int32_t is_ordered;
  int32_t can_exit;
  int32_t allocates;
  int32_t polls;
  int32_t is_on_host;
  int32_t may_tile;
};

/// One lane's allocation buffer, and its item's counters.
struct Lane {
  /// Objects in [mark, top) are the current item's, and nothing older refers to them.
  abi::Handle mark, top, limit;
  uint32_t buffer_size;
  uint64_t allocated_handles;
  uint64_t random_state;
  uint32_t spins;
  uint32_t identities;
};

}  // namespace sunda::device

extern "C" {

extern const sunda::device::Traits sunda_traits;

/// Runs one item. `carried` has a word for each carried value, in whatever form suits the code.
void sunda_item(const sunda::abi::Launch* launch, sunda::device::Lane* lane, int64_t item,
                int64_t* carried);
/// Zeroes the carried values, after copying them to `words` in the form of a record.
void sunda_take_carried(int64_t* carried, int64_t* words);
void sunda_clear_carried(int64_t* carried);

}  // extern "C"
