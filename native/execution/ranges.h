#pragma once
#include <algorithm>
#include <cstddef>

#include "compiler/footprint.h"

namespace sunda {

/// Both give {0, 0} for an empty result.
inline Range intersection(Range a, Range b) {
  const Range common{std::max(a.begin, b.begin), std::min(a.end, b.end)};
  return common.empty() ? Range{} : common;
}

inline Range hull(Range a, Range b) {
  if (a.empty()) return b.empty() ? Range{} : b;
  return b.empty() ? a : Range{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

constexpr int64_t divide_up(int64_t value, int64_t unit) {
  return value / unit + (value % unit != 0 ? 1 : 0);
}
constexpr int64_t round_up(int64_t value, int64_t unit) { return divide_up(value, unit) * unit; }

/// Hands out the consecutive parts of one block of memory.
class Partition {
 public:
  /// Enough for vector accesses, and to keep counters off each other's cache lines.
  static constexpr int64_t kAlignment = 256;

  /// Returns the offset of a new part.
  int64_t add(int64_t bytes, int64_t alignment = kAlignment) {
    const int64_t offset = round_up(size_, alignment);
    size_ = offset + bytes;
    return offset;
  }
  int64_t size() const { return size_; }

 private:
  int64_t size_ = 0;
};

}  // namespace sunda
