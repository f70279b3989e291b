#pragma once
#include <atomic>
#include <cstdint>

#include "support/waiting.h"

namespace sunda {

/// Sets a kernel's `abi::Control::pause` after a delay. One thread serves all timers, and sleeps
/// while there are none.
class PauseTimer {
 public:
  explicit PauseTimer(uint32_t& pause);
  PauseTimer(const PauseTimer&) = delete;
  PauseTimer& operator=(const PauseTimer&) = delete;
  ~PauseTimer();

  /// It fires once, up to 2 ms late.
  void start(Clock::duration delay) { due_ = Clock::now() + delay; }

 private:
  class Ticker;

  void fire_if_due(Clock::time_point now);

  uint32_t& pause_;
  std::atomic<Clock::time_point> due_{Clock::time_point::max()};
};

}  // namespace sunda
