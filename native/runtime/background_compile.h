#pragma once
#include <chrono>
#include <functional>
#include <future>

#include "support/settings.h"

namespace sunda {

/// Neither LLVM nor a GPU's driver can be interrupted. So they work on a thread of their own, for
/// which nobody waits beyond `sunda.compileTimeout`. Copies share the work, and the last of them
/// waits for its end.
class BackgroundCompile {
 public:
  explicit BackgroundCompile(std::function<void()> work)
      : deadline_(std::chrono::steady_clock::now() + settings().compile_timeout),
        // Where no thread can be had, the first to ask does the work.
        outcome_(std::async(std::launch::async | std::launch::deferred, std::move(work))) {}

  bool is_running() const {
    return outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  }

  /// Returns false if the time is up. Throws what the work did.
  bool await() const {
    if (outcome_.wait_until(deadline_) == std::future_status::timeout) return false;
    outcome_.get();
    return true;
  }

 private:
  std::chrono::steady_clock::time_point deadline_;
  std::shared_future<void> outcome_;
};

}  // namespace sunda
