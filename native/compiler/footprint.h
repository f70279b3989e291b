#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "program/program.h"

namespace sunda {

struct Range {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool operator==(const Range&) const = default;
};

/// Facts about one launch, such as "this guard passes" or "this sum does not overflow". A kernel
/// built on some serves every launch that has at least those.
struct Proofs {
  std::vector<uint8_t> facts;  ///< A set of bits for each IR value.

  bool implies(const Proofs& assumed) const;
  Proofs common_with(const Proofs& other) const;
  bool operator==(const Proofs&) const = default;
};

struct Footprint {
  /// They also hold for any part of the range of items.
  Proofs proofs;
  /// For each of `Program::arrays`, bounds on the elements touched, within the array's length.
  std::vector<Range> reads, writes;
  /// A rough count of the operations in one item.
  double work = 0;
};

/// Runs the program on intervals, in microseconds. `root_values` has each root's
/// `Input::Part::kValue`, or 0 if it has none. `items` is not empty.
Footprint footprint_of(const Program& program, std::span<const int64_t> root_values, Range items);

/// What follows for a kernel that is built on some proofs and runs on copies.
struct KernelTraits {
  bool can_exit = false;
  /// For each of `Program::arrays`: every item that finishes writes exactly the element
  /// `writes.begin + item - items.begin`, and one that exits writes none. Such stores mark no map.
  std::vector<bool> dense;
};

KernelTraits traits_of(const Program& program, const Proofs& proofs);

}  // namespace sunda
