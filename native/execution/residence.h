#pragma once
#include <span>
#include <vector>

#include "compiler/footprint.h"
#include "devices/device.h"
#include "program/array_table.h"

namespace sunda {

/// Copies of some Java arrays that stay on a device from round to round. One thread uses it.
///
/// While they are there, nothing else touches the arrays, so they move whole and need no dirty
/// maps.
class Residence {
 public:
  struct Array {
    Kind kind;
    int32_t length;
  };

  /// Throws Refusal if they do not fit.
  Residence(Device& device, std::span<const Array> arrays);

  std::byte* address_of(int32_t array) const { return memory_.get() + places_[array].bytes.begin; }

  /// Makes the device's copies current, and returns the bytes that took. In `table`, index k is
  /// array k. Throws Refusal, after which Java's arrays are still right.
  int64_t send(ArrayTable& table, Workers& workers);
  /// Makes Java's arrays current, likewise, and they may change until the next `send`. Throws
  /// Refusal if what the device wrote is lost.
  int64_t fetch(ArrayTable& table, Workers& workers);

  /// Notes a launch that may have written these arrays. If it failed, they hold anything.
  void note_writes(std::span<const int32_t> arrays, bool failed);

 private:
  struct Place {
    Kind kind;
    Range bytes;
    bool is_written = false;
  };
  class Mover;

  Device& device_;
  std::vector<Place> places_;
  Block memory_;
  bool is_current_ = false, is_lost_ = false;
  /// Of the block: where the arrays lie that Java has yet to see.
  Range unfetched_;
};

}  // namespace sunda
