// What goes into a launch and what comes out, whether it runs on copies or in place.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "execution/launch_shape.h"
#include "execution/round.h"

namespace sunda {

/// Device addresses.
struct LaunchMemory {
  const std::byte *control, *arena, *records, *partials;
};

/// The device addresses of an array's element 0 and of its mark; 0 for an array without a map.
struct ArrayAddress {
  int64_t data = 0, dirty = 0;
};

inline int64_t address_bits(const void* address) { return reinterpret_cast<intptr_t>(address); }

/// Ties a kernel's inputs and the arena's headers to where the outside arrays are.
class ArrayBinding {
 public:
  explicit ArrayBinding(const Round& round);

  /// The kernel may write through handles, or to an array in the arena.
  bool writes_objects() const { return writes_objects_; }
  /// Some of what it may write does lie in the arena.
  bool writes_arena() const { return writes_arena_; }

  /// Those of `Round::residence` that the kernel may write.
  std::span<const int32_t> written_residents() const { return written_residents_; }

  /// `locate(k)` gives the ArrayAddress of outside array k.
  template <class Locate>
  void set_inputs(std::span<int64_t> inputs, const Locate& locate) const {
    for (const BoundInput& bound : inputs_) {
      const ArrayAddress address = locate(bound.array);
      inputs[bound.input] = bound.dirty ? address.dirty : address.data;
    }
  }

  /// `arena` is in the host's memory, and `base` is its address on the device.
  template <class Locate>
  void set_headers(std::byte* arena, int64_t base, const Locate& locate) const {
    for (int32_t k = 0; k < std::ssize(arrays_); ++k) {
      if (arrays_[k].header == 0) continue;
      auto* header = reinterpret_cast<abi::ArrayHeader*>(arena + size_t{arrays_[k].header} *
                                                                     abi::kHandleBytes);
      const ArrayAddress address = locate(k);
      header->data = address.data - base;
      header->dirty = address.dirty == 0 ? 0 : address.dirty - base;
    }
  }

 private:
  struct BoundInput {
    int input;
    int32_t array;
    bool dirty;
  };

  std::span<const OutsideArray> arrays_;
  std::vector<BoundInput> inputs_;
  std::vector<int32_t> written_residents_;
  bool writes_objects_ = false, writes_arena_ = false;
};

inline constexpr size_t kLaunchWords = sizeof(abi::Launch) / sizeof(int64_t);

/// An `abi::Launch` and the inputs, of which those of outside arrays are still to be set.
std::vector<int64_t> launch_argument(const Round& round, const LaunchShape& shape, Range items,
                                     const LaunchMemory& memory);

abi::Control initial_control(const Round& round, const LaunchShape& shape);

/// Reads the counters of a launch that has ended.
class LaunchOutcome {
 public:
  LaunchOutcome(const Round& round, const LaunchShape& shape, Range items,
                const abi::Control& control);

  Range ran() const;
  int64_t record_words() const;
  int64_t partial_words() const;
  /// How much of the arena and the pool the caller needs to see; 0 if its own copy will do.
  int64_t arena_bytes(bool arena_written) const;

  /// Makes the launch part of the round's result. It allocates nothing if the vectors have room.
  void add_to(RoundResult& result, const std::byte* records, const std::byte* partials) const;

 private:
  const Round& round_;
  const LaunchShape& shape_;
  const Range items_;
  const abi::Control control_;
};

}  // namespace sunda
