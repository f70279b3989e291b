// The copying that a round shares among its workers, while one of them drives the device.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

#include "support/workers.h"

namespace sunda {

/// Tasks 0 to `count` - 1. They must not throw.
class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  bool done() const { return unfinished_ == 0; }
  /// Runs all the tasks on this thread, and leaves none for a queue.
  void run_here() {
    for (int task = 0; task < count; ++task) body(task);
    count = 0;
  }

  std::function<void(int task)> body;
  int count = 0;

 private:
  friend class TaskQueue;

  int started_ = 0;
  std::atomic<int> unfinished_ = 0;
  Batch* next_ = nullptr;
};

/// As `Workers` it lends its threads to a device that has none. Only `serve` is for helpers.
class TaskQueue final : public Workers {
 public:
  explicit TaskQueue(int threads) : threads_(threads) {}

  /// Tasks start in order. The batch must live until it is done.
  void push(Batch& batch) noexcept;
  /// False if no task was waiting.
  bool run_one();
  /// Runs tasks until `batch` is done.
  void finish(const Batch& batch);

  /// Runs tasks until the queue is closed, and sleeps while there have long been none.
  void serve();
  void close();

  int size() const override { return threads_; }
  void run(int threads, const std::function<void(int worker)>& body) override;

 private:
  static constexpr int32_t kClosed = -1;

  const int threads_;
  std::mutex mutex_;
  Batch *first_ = nullptr, *last_ = nullptr;
  /// Tasks that have not started, or kClosed.
  alignas(64) std::atomic<int32_t> waiting_ = 0;
};

}  // namespace sunda
