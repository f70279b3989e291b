#pragma once
#include <array>
#include <optional>
#include <vector>

#include "devices/cuda_code.h"

namespace sunda {

/// A stream. It never blocks in the driver, whose waits either spin or delay the process's exit.
class CudaQueue final : public Queue {
 public:
  /// `signal` is a word of pinned memory. The context is current.
  CudaQueue(int multiprocessors, Courier& courier, Block signal);
  ~CudaQueue() override;

  void upload(std::byte* device, const std::byte* host, size_t bytes) override;
  void download(std::byte* host, const std::byte* device, size_t bytes) override;
  void clear(std::byte* device, size_t bytes) override;
  void launch(const DeviceCode& device_code, int groups, std::span<const int64_t> argument,
              Workers& workers) override;
  Mark mark(bool timed) override;
  bool reached(Mark mark) override;
  void await(Queue& other, Mark mark) override;
  std::chrono::nanoseconds since(Queue& other, Mark from, Mark to) override;

  /// Returns once no command can touch memory any more. After an error, none can.
  void reset();

  /// Set while the queue is lent.
  std::optional<cuda::ContextScope> scope;

 private:
  cuda::Event record_event(bool timed);
  void record_last_mark();
  cuda::Stream busy_stream();
  bool is_drained();
  uint32_t* signal() const { return reinterpret_cast<uint32_t*>(signal_.get()); }

  const int multiprocessors_;
  Courier& courier_;
  const Block signal_;
  cuda::Stream stream_ = nullptr;
  /// Untimed and timed.
  std::array<std::vector<cuda::Event>, 2> events_;
  std::array<size_t, 2> used_{};
  std::vector<cuda::Event> marks_;
  /// The mark that no command follows, if there is one.
  Mark last_ = -1;
  bool idle_ = true;
  /// It has waited for another queue since it was lent.
  bool awaits_ = false;
  /// The courier's last value for the signal, and whether that is the stream's last command.
  uint32_t deliveries_ = 0;
  bool ends_with_signal_ = false;
  uint32_t polls_ = 0;
  std::vector<int64_t> argument_;
};

}  // namespace sunda
