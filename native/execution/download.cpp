#include "execution/download.h"

#include <algorithm>

namespace sunda {
namespace {

/// Moving so many bytes that nobody needs is quicker than starting another copy.
constexpr int64_t kLargestGap = 16 << 10;

bool adjoins(Range before, Range after) {
  return after.begin >= before.begin && after.begin <= before.end + kLargestGap;
}

}  // namespace

void Download::add(Range bytes) {
  if (bytes.empty()) return;
  // Parts come in a few ascending series, so this rarely has to search or insert far from the end.
  auto next = extents_.end();
  if (!extents_.empty() && bytes.begin < extents_.back().bytes.begin) {
    next = std::ranges::upper_bound(extents_, bytes.begin, {},
                                    [](const Extent& e) { return e.bytes.begin; });
  }
  const bool joins = next != extents_.begin() && adjoins(std::prev(next)->bytes, bytes);
  const auto extent = joins ? std::prev(next) : extents_.insert(next, {bytes});
  extent->bytes = hull(extent->bytes, bytes);
  for (next = std::next(extent); next != extents_.end() && adjoins(extent->bytes, next->bytes);) {
    extent->bytes = hull(extent->bytes, next->bytes);
    next = extents_.erase(next);
  }
}

void Download::start(Queue& queue) {
  Partition parts;
  for (Extent& extent : extents_) {
    const int64_t lead = extent.bytes.begin % Partition::kAlignment;
    extent.staged_at = parts.add(lead + extent.bytes.size()) + lead;
    transfers_.costs.downloaded_bytes += extent.bytes.size();
  }
  if (transfers_.direct() || extents_.empty()) return;
  staging_ = transfers_.round.loaded.device.staging().take(parts.size());
  for (const auto& [bytes, staged_at] : extents_) {
    queue.download(staging_.get() + staged_at, transfers_.memory + bytes.begin, bytes.size());
  }
}

const std::byte* Download::at(int64_t offset) const {
  if (transfers_.direct()) return transfers_.memory + offset;
  const auto next =
      std::ranges::upper_bound(extents_, offset, {}, [](const Extent& e) { return e.bytes.begin; });
  if (next == extents_.begin()) return nullptr;
  const Extent& extent = *std::prev(next);
  return offset < extent.bytes.end
             ? staging_.get() + extent.staged_at + (offset - extent.bytes.begin)
             : nullptr;
}

}  // namespace sunda
