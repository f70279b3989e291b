// What uploads, downloads and commits have in common.
#pragma once
#include <cstdint>
#include <vector>

#include "execution/memory_plan.h"
#include "execution/task_queue.h"

namespace sunda {

/// What the parts of a round on copies share.
struct Transfers {
  const Round& round;
  const MemoryPlan& plan;
  /// The device's block.
  std::byte* memory;
  TaskQueue& tasks;
  RoundCosts& costs;

  /// The host works in the device's block itself, and nothing is staged.
  bool direct() const { return round.loaded.device.traits().shares_memory; }
};

/// The work that a task should have, in bytes copied, and what starting on an array is worth.
inline constexpr int64_t kTaskBytes = 256 << 10, kBytesPerCall = 512;

/// Groups `parts`, of which `bytes_of` gives the sizes, into tasks that call `handle` on each.
template <class Part, class Size, class Handle>
void make_tasks(Batch& batch, const std::vector<Part>& parts, const Size& bytes_of, Handle handle) {
  std::vector<size_t> starts;
  int64_t bytes = kTaskBytes;
  for (size_t k = 0; k < parts.size(); ++k) {
    if (bytes >= kTaskBytes) {
      starts.push_back(k);
      bytes = 0;
    }
    bytes += bytes_of(parts[k]) + kBytesPerCall;
  }
  starts.push_back(parts.size());
  batch.count = static_cast<int>(starts.size()) - 1;
  batch.body = [&parts, starts = std::move(starts), handle](int task) {
    for (size_t k = starts[task]; k < starts[task + 1]; ++k) handle(parts[k]);
  };
}

}  // namespace sunda
