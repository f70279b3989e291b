#pragma once
#include <deque>
#include <vector>

#include "execution/transfers.h"

namespace sunda {

/// Sends what the slices read, in their order, and each part once. The data goes in pieces through
/// a ring of staging buffers, which all the workers fill.
class Uploader {
 public:
  explicit Uploader(const Transfers& transfers);

  /// Does what it can without waiting, and tells whether there was anything.
  bool advance(Queue& queue);
  /// Whether all that slice k needs is in the queue, and the mark that follows it.
  bool has_sent(int k) const { return k < std::ssize(sent_); }
  Queue::Mark mark_of(int k) const { return sent_[k]; }
  /// Waits for its tasks. It must outlive the lease of the queue.
  void stop();

 private:
  /// From an outside array, or else from `host`.
  struct Copy {
    Range bytes;
    int32_t array = -1;
    const std::byte* host = nullptr;
  };

  struct Piece {
    Range bytes;
    std::vector<Copy> copies;
    Block staging;
    Batch filling;
    Queue::Mark sent = 0;
    bool ends_slice = false;
  };

  void plan_slice(int k);
  void plan_array(int k, int32_t array);
  void add(Copy copy, int64_t padding);
  bool fill(Queue& queue);
  void start_filling(Piece& piece);
  bool send(Queue& queue);

  const Transfers& transfers_;
  const MemoryPlan& plan_;
  const int64_t piece_bytes_;
  std::vector<std::byte> controls_;
  /// For each array, the elements that are planned so far.
  std::vector<Range> planned_;
  /// Those that are sent come first, then those being filled, then those that are only planned.
  std::deque<Piece> pieces_;
  size_t sent_pieces_ = 0, started_pieces_ = 0;
  int planned_slices_ = 0;
  std::vector<Queue::Mark> sent_;
};

}  // namespace sunda
