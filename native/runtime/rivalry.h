#pragma once
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "runtime/background_compile.h"

namespace sunda {

/// Finds by timing which of two kernels for the same launches is faster. The second is made only
/// once the first has run for long enough to pay for that. Thread-safe.
template <class Loaded>
class Rivalry {
 public:
  using Nanos = std::chrono::nanoseconds;

  /// `make_rival` runs on a thread of its own. It is empty if `first` is sure to be faster.
  Rivalry(std::unique_ptr<const Loaded> first, Nanos time_to_make,
          std::function<std::unique_ptr<const Loaded>()> make_rival)
      : make_rival_(std::move(make_rival)),
        unpaid_(time_to_make / 2),
        is_open_(make_rival_ != nullptr) {
    entrants_[0].loaded = std::move(first);
  }

  /// The kernel for the next round. `waits`: for the rival, if that is being made.
  const Loaded& choose(bool waits) {
    const std::lock_guard lock(mutex_);
    auto& [first, rival] = entrants_;
    if (making_ && (waits || !making_->is_running())) take_rival();
    if (rival.loaded == nullptr) return *first.loaded;
    // A first run has cold caches, so it counts against the rival only if it was far slower.
    is_open_ = rival.runs == 0 || (rival.runs == 1 && rival.cost() < 2 * first.cost());
    return *(is_open_ || rival.cost() < first.cost() ? rival : first).loaded;
  }

  /// Whether the choice may yet change, so that a long stream should go in pieces.
  bool is_open() const {
    const std::lock_guard lock(mutex_);
    return is_open_;
  }

  /// `work` is in any unit that is the same for both.
  void record(const Loaded& loaded, Nanos time, double work) {
    const std::lock_guard lock(mutex_);
    Entrant& entrant = entrants_[&loaded == entrants_[0].loaded.get() ? 0 : 1];
    entrant.previous = std::exchange(entrant.latest, static_cast<double>(time.count()) / work);
    entrant.runs = std::min(entrant.runs + 1, 2);
    unpaid_ -= time;
    if (make_rival_ && unpaid_ <= Nanos(0)) {
      making_.emplace([this, make = std::exchange(make_rival_, nullptr)] { made_ = make(); });
    }
  }

 private:
  struct Entrant {
    std::unique_ptr<const Loaded> loaded;
    double latest = INFINITY, previous = INFINITY;
    int runs = 0;

    /// One slow run changes nothing.
    double cost() const { return std::min(latest, previous); }
  };

  void take_rival() {
    try {
      if (!making_->await()) return;
      entrants_[1].loaded = std::move(made_);
    } catch (const std::exception&) {
      is_open_ = false;
    }
    making_.reset();
  }

  mutable std::mutex mutex_;
  std::array<Entrant, 2> entrants_;
  std::function<std::unique_ptr<const Loaded>()> make_rival_;
  std::unique_ptr<const Loaded> made_;
  std::optional<BackgroundCompile> making_;
  Nanos unpaid_;
  bool is_open_;
};

}  // namespace sunda
