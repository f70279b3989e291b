#pragma once
#include <vector>

#include "execution/transfers.h"

namespace sunda {

/// Some parts of the device's block, and their copy in one block of staging memory.
class Download {
 public:
  explicit Download(const Transfers& transfers) : transfers_(transfers) {}

  void add(Range bytes);
  /// After the last `add`. It must outlive the lease of the queue.
  void start(Queue& queue);
  /// Where a byte that was added arrives.
  const std::byte* at(int64_t offset) const;
  /// Gives up the memory that `at` points into. Null if that is the device's block itself.
  Block release() { return std::move(staging_); }

 private:
  struct Extent {
    Range bytes;
    int64_t staged_at = 0;
  };

  const Transfers& transfers_;
  std::vector<Extent> extents_;
  Block staging_;
};

}  // namespace sunda
