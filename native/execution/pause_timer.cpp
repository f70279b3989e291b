#include "execution/pause_timer.h"

#include <pthread.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace sunda {

class PauseTimer::Ticker {
 public:
  /// Never destroyed, as its thread runs until the process ends.
  static Ticker& instance() {
    static auto* const ticker = new Ticker;
    return *ticker;
  }

  void add(PauseTimer* timer) {
    const std::lock_guard lock(mutex_);
    timers_.push_back(timer);
    idle_ticks_ = 0;
    wanted_.notify_one();
  }

  void remove(PauseTimer* timer) {
    const std::lock_guard lock(mutex_);
    std::erase(timers_, timer);
  }

 private:
  static constexpr std::chrono::milliseconds kTick{2};
  /// It goes on for a while with no timers, so that a series of short kernels need not wake it.
  static constexpr int kMostIdleTicks = 50;

  Ticker() {
    std::thread([this] { run(); }).detach();
  }

  [[noreturn]] void run() {
    pthread_setname_np(pthread_self(), "sunda-timer");
    for (;;) {
      std::this_thread::sleep_for(kTick);
      std::unique_lock lock(mutex_);
      for (PauseTimer* timer : timers_) timer->fire_if_due(Clock::now());
      if (timers_.empty()) ++idle_ticks_;
      wanted_.wait(lock, [this] { return idle_ticks_ < kMostIdleTicks; });
    }
  }

  std::mutex mutex_;
  std::condition_variable wanted_;
  std::vector<PauseTimer*> timers_;
  int idle_ticks_ = 0;
};

PauseTimer::PauseTimer(uint32_t& pause) : pause_(pause) { Ticker::instance().add(this); }

PauseTimer::~PauseTimer() { Ticker::instance().remove(this); }

void PauseTimer::fire_if_due(Clock::time_point now) {
  Clock::time_point due = due_;
  if (now >= due && due_.compare_exchange_strong(due, Clock::time_point::max())) {
    std::atomic_ref(pause_).store(1);
  }
}

}  // namespace sunda
