#include "execution/task_queue.h"

#include "support/waiting.h"

namespace sunda {

void TaskQueue::push(Batch& batch) noexcept {
  if (batch.count == 0) return;
  batch.unfinished_ = batch.count;
  {
    // The lock is held for nanoseconds, and sleeping on it would cost as much as a task.
    while (!mutex_.try_lock()) std::this_thread::yield();
    const std::lock_guard lock(mutex_, std::adopt_lock);
    (first_ == nullptr ? first_ : last_->next_) = &batch;
    last_ = &batch;
    waiting_ += batch.count;
  }
  waiting_.notify_all();
}

bool TaskQueue::run_one() {
  std::unique_lock lock(mutex_, std::defer_lock);
  const auto settled = [&] { return waiting_ <= 0 || lock.try_lock(); };
  spin_until(settled, Clock::duration::max());
  if (!lock || first_ == nullptr) return false;
  Batch& batch = *first_;
  const int task = batch.started_++;
  if (batch.started_ == batch.count) first_ = batch.next_;
  --waiting_;
  lock.unlock();
  batch.body(task);
  --batch.unfinished_;
  return true;
}

void TaskQueue::finish(const Batch& batch) {
  while (!batch.done() && run_one()) {
  }
  if (batch.done()) return;
  const Clock::time_point start = Clock::now();
  while (!batch.done()) {
    if (!run_one()) pause_between_polls(Clock::now() - start);
  }
}

void TaskQueue::serve() {
  const auto stirs = [](int32_t waiting) { return waiting != 0; };
  // Copies come in bursts, as the device finishes slices.
  while (await_value(waiting_, stirs, std::chrono::milliseconds(2)) != kClosed) run_one();
}

void TaskQueue::close() {
  waiting_ = kClosed;
  waiting_.notify_all();
}

void TaskQueue::run(int threads, const std::function<void(int)>& body) {
  Batch others;
  others.body = [&](int task) { body(task + 1); };
  others.count = std::min(threads, threads_) - 1;
  push(others);
  body(0);
  finish(others);
}

}  // namespace sunda
