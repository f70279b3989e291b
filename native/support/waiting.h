// Waits that are usually over sooner than a sleeping thread could be woken.
#pragma once
#include <atomic>
#include <chrono>
#include <thread>

namespace sunda {

using Clock = std::chrono::steady_clock;

/// Polls `condition` for at most `patience`, and returns its last answer.
template <class Condition>
bool spin_until(const Condition& condition, Clock::duration patience) {
  if (condition()) return true;
  const Clock::time_point start = Clock::now();
  while (!condition()) {
    const Clock::duration waited = Clock::now() - start;
    if (waited > patience) return false;
    // The thread that we wait for may need this core.
    if (waited > std::chrono::microseconds(20)) std::this_thread::yield();
  }
  return true;
}

/// Returns a value of `word` that satisfies `condition`. Whoever may cause one must notify.
template <class T, class Condition>
T await_value(const std::atomic<T>& word, const Condition& condition,
              Clock::duration spin = std::chrono::microseconds(300)) {
  T value{};
  const auto satisfied = [&] { return condition(value = word.load()); };
  if (spin_until(satisfied, spin)) return value;
  while (!satisfied()) word.wait(value);
  return value;
}

/// Passes the time between two polls of something that cannot notify. Short waits spin; long ones
/// sleep, and end some 2% late.
inline void pause_between_polls(Clock::duration waited) {
  using std::chrono::microseconds;
  if (waited > microseconds(5000)) {
    std::this_thread::sleep_for(std::min<Clock::duration>(waited / 100, microseconds(1000)));
  } else if (waited > microseconds(50)) {
    std::this_thread::yield();
  }
}

}  // namespace sunda
