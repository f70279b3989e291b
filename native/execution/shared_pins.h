#pragma once
#include <atomic>
#include <vector>

#include "program/array_table.h"

namespace sunda {

/// Pins a round's arrays. That takes three calls of the JVM for each, so for the rows of a large
/// grid every worker pins some.
class SharedPins {
 public:
  /// One thread's pins. It lets them go at its end.
  class Share {
   public:
    /// Takes parts until none is left.
    explicit Share(SharedPins& whole) noexcept;
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    void pin();
    void unpin();

    bool empty() const { return parts_.empty(); }
    /// As for `Pins`.
    bool harmful() const { return !empty() && parts_[0].pins->harmful(); }

   private:
    struct Part {
      ArrayTable::Run arrays;
      std::unique_ptr<Pins> pins;
    };

    SharedPins& whole_;
    std::vector<Part> parts_;
    int32_t count_ = 0;
    bool is_pinned_ = false;
  };

  /// `may_share`: the pins will not have to be let go before the round ends.
  SharedPins(ArrayTable& table, int32_t count, bool may_share);

  /// If not, there should be only one share.
  bool is_shared() const { return part_size_ < std::ssize(addresses_); }

  /// Waits until all the shares are pinned. False if there was no memory for one.
  bool await() const;
  std::span<void* const> addresses() const { return addresses_; }

 private:
  void settle(int32_t count);

  ArrayTable& table_;
  const int32_t part_size_;
  std::vector<void*> addresses_;
  std::atomic<int32_t> claimed_ = 0, settled_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace sunda
