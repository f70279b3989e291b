#include "devices/cuda_queue.h"

#include <cstring>

#include "device_code/abi.h"
#include "support/waiting.h"

namespace sunda {
namespace {

using cuda::driver;

/// Every chip can hold this many blocks on a multiprocessor.
constexpr int kBlocksPerMultiprocessor = 16;
/// While a signal is due, the driver is asked only so that an error shows.
constexpr uint32_t kPollsPerQuery = 256;

}  // namespace

CudaQueue::CudaQueue(int multiprocessors, Courier& courier, Block signal)
    : multiprocessors_(multiprocessors), courier_(courier), signal_(std::move(signal)) {
  *this->signal() = deliveries_;
  driver().create_stream(&stream_, cuda::kStreamNonBlocking);
}

CudaQueue::~CudaQueue() {
  for (const std::vector<cuda::Event>& events : events_) {
    for (cuda::Event event : events) driver().destroy_event.attempt(event);
  }
  driver().destroy_stream.attempt(stream_);
}

void CudaQueue::upload(std::byte* device, const std::byte* host, size_t bytes) {
  driver().upload(device, host, bytes, busy_stream());
}

/// The courier could wait long for room beside other queues' kernels, so it serves only a queue
/// that works alone.
void CudaQueue::download(std::byte* host, const std::byte* device, size_t bytes) {
  cuda::Stream stream = busy_stream();
  ends_with_signal_ =
      !awaits_ && courier_.send(stream, host, device, bytes, signal(), ++deliveries_);
  if (!ends_with_signal_) driver().download(host, device, bytes, stream);
}

void CudaQueue::clear(std::byte* device, size_t bytes) {
  driver().fill(device, 0, bytes, busy_stream());
}

void CudaQueue::launch(const DeviceCode& device_code, int groups, std::span<const int64_t> argument,
                       Workers& /*workers*/) {
  const auto& code = static_cast<const CudaCode&>(device_code);
  argument_.assign(argument.begin(), argument.end());
  std::memcpy(reinterpret_cast<std::byte*>(argument_.data()) + offsetof(abi::Launch, stack_bytes),
              &code.stack_bytes, sizeof code.stack_bytes);
  // With few warps, small blocks spread them evenly over the chip.
  const bool has_many = groups > multiprocessors_ * kBlocksPerMultiprocessor;
  const int warps = has_many && groups % abi::kWarpsPerBlock == 0 ? abi::kWarpsPerBlock : 1;
  void* parameter = argument_.data();
  driver().launch(code.function, groups / warps, 1, 1, warps * abi::kWarpLanes, 1, 1, 0,
                  busy_stream(), &parameter, nullptr);
}

/// An event costs microseconds, and a mark needs none for as long as no command follows it.
Queue::Mark CudaQueue::mark(bool timed) {
  record_last_mark();
  marks_.push_back(timed ? record_event(true) : nullptr);
  return last_ = static_cast<Mark>(marks_.size()) - 1;
}

bool CudaQueue::reached(Mark mark) {
  const bool done = marks_[mark] == nullptr
                        ? is_drained()
                        : driver().query_event.unless(cuda::kNotReady, marks_[mark]);
  if (done && mark == last_) idle_ = true;
  return done;
}

bool CudaQueue::is_drained() {
  if (ends_with_signal_) {
    if (std::atomic_ref(*signal()).load(std::memory_order_acquire) == deliveries_) return true;
    if (++polls_ % kPollsPerQuery != 0) return false;
  }
  return driver().query_stream.unless(cuda::kNotReady, stream_);
}

void CudaQueue::await(Queue& other, Mark mark) {
  auto& awaited = static_cast<CudaQueue&>(other);
  awaited.record_last_mark();
  awaits_ = true;
  driver().wait_for_event(busy_stream(), awaited.marks_[mark], 0);
}

std::chrono::nanoseconds CudaQueue::since(Queue& other, Mark from, Mark to) {
  float milliseconds = 0;
  driver().milliseconds_between(&milliseconds, static_cast<CudaQueue&>(other).marks_[from],
                                marks_[to]);
  return std::chrono::nanoseconds(static_cast<int64_t>(milliseconds * 1e6));
}

void CudaQueue::reset() {
  const Clock::time_point start = idle_ ? Clock::time_point() : Clock::now();
  while (!idle_ && driver().query_stream.attempt(stream_) == cuda::kNotReady) {
    pause_between_polls(Clock::now() - start);
  }
  idle_ = true;
  awaits_ = ends_with_signal_ = false;
  marks_.clear();
  last_ = -1;
  used_ = {};
  polls_ = 0;
}

cuda::Event CudaQueue::record_event(bool timed) {
  std::vector<cuda::Event>& events = events_[timed];
  if (used_[timed] == events.size()) {
    cuda::Event event = nullptr;
    driver().create_event(&event, timed ? 0 : cuda::kEventDisableTiming);
    events.push_back(event);
  }
  idle_ = false;
  driver().record_event(events[used_[timed]], stream_);
  return events[used_[timed]++];
}

void CudaQueue::record_last_mark() {
  if (last_ >= 0 && marks_[last_] == nullptr) marks_[last_] = record_event(false);
}

cuda::Stream CudaQueue::busy_stream() {
  record_last_mark();
  idle_ = ends_with_signal_ = false;
  last_ = -1;
  return stream_;
}

}  // namespace sunda
