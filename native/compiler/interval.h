#pragma once
#include <algorithm>
#include <cstdint>

#include "ir/ir.h"

namespace sunda {

/// The integers from `low` to `high`. An empty one belongs to code that no item reaches.
struct Interval {
  int64_t low = 1, high = 0;

  static Interval of(int64_t value) { return {value, value}; }
  static Interval all_of(Kind kind);

  bool is_empty() const { return low > high; }
  bool is_single() const { return low == high; }
  Interval joined(Interval other) const {
    if (is_empty() || other.is_empty()) return is_empty() ? other : *this;
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  /// The part for which `value predicate other` can hold.
  Interval where(ir::Predicate predicate, Interval other) const;

  bool operator==(const Interval&) const = default;
};

/// What `Proofs::facts` can say of a value.
enum Fact : uint8_t {
  kPasses = 1,       ///< A guard.
  kNoWrap = 2,       ///< The result is the mathematical one.
  kNonNegative = 4,  ///< So are the operands, and a divisor is positive.
  kBrief = 8,        ///< A poll's loop ends too soon to hold up the collector.
  kDense = 16,       ///< The stores to an array are all at the item plus one offset.
};

struct Outcome {
  Interval interval;
  uint8_t facts = 0;
};

/// An arithmetic value's interval for those of its operands, none of them empty.
Outcome evaluate(const ir::Value& value, std::span<const Interval> operands);

}  // namespace sunda
