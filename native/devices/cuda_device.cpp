#include "devices/cuda_device.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <optional>

#include "device_code/abi.h"
#include "devices/cuda_driver.h"
#include "jvm/waiting.h"
#include "support/refusal.h"

namespace sunda {
namespace {

using abi::kWarpLanes;
using abi::kWarpsPerBlock;
using cuda::ContextScope;
using cuda::driver;

/// Every chip can hold this many blocks on a multiprocessor.
constexpr int kBlocksPerMultiprocessor = 16;

struct Chip {
  explicit Chip(int ordinal) {
    driver().device(&handle, ordinal);
    driver().device_memory(&memory_bytes, handle);
    multiprocessors = attribute(cuda::kMultiprocessorCount);
  }

  int attribute(int which) const {
    int value = 0;
    driver().device_attribute(&value, which, handle);
    return value;
  }

  std::string description() const {
    std::array<char, 256> name{};
    driver().device_name(name.data(), name.size() - 1, handle);
    return fmt::format("{}, {} multiprocessors, {} GiB", name.data(), multiprocessors,
                       memory_bytes >> 30);
  }

  int handle = 0;
  size_t memory_bytes = 0;
  int multiprocessors = 0;
};

struct CudaCode final : DeviceCode {
  CudaCode(cuda::Context context, const std::string& ptx) : context(context) {
    std::array<char, 1024> log{};
    std::array options{cuda::kJitErrorLog, cuda::kJitErrorLogBytes};
    std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
    const cuda::Result result = driver().load_module.attempt(&module, ptx.c_str(), options.size(),
                                                             options.data(), values.data());
    if (result != cuda::kSuccess && log[0] != 0) {
      throw Refusal(fmt::format("the NVIDIA driver cannot compile the kernel: {}", log.data()));
    }
    cuda::check(result, "cuModuleLoadDataEx");
  }

  ~CudaCode() override {
    const ContextScope scope(context);
    driver().unload_module.attempt(module);
  }

  int resident_groups() const override { return warps; }

  cuda::Context context;
  cuda::Module module = nullptr;
  cuda::Function function = nullptr;
  int warps = 0;
  uint32_t stack_bytes = 0;
};

/// It never blocks in the driver, whose waits either spin or delay the process's exit.
class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(int multiprocessors) : multiprocessors_(multiprocessors) {
    driver().create_stream(&stream_, cuda::kStreamNonBlocking);
  }

  ~CudaQueue() override {
    for (const std::vector<cuda::Event>& events : events_) {
      for (cuda::Event event : events) driver().destroy_event.attempt(event);
    }
    driver().destroy_stream.attempt(stream_);
  }

  void upload(std::byte* device, const std::byte* host, size_t bytes) override {
    driver().upload(device, host, bytes, busy_stream());
  }
  void download(std::byte* host, const std::byte* device, size_t bytes) override {
    driver().download(host, device, bytes, busy_stream());
  }
  void clear(std::byte* device, size_t bytes) override {
    driver().fill(device, 0, bytes, busy_stream());
  }

  void launch(const DeviceCode& device_code, int groups, std::span<const int64_t> argument,
              Workers&) override {
    const auto& code = static_cast<const CudaCode&>(device_code);
    argument_.assign(argument.begin(), argument.end());
    std::memcpy(reinterpret_cast<std::byte*>(argument_.data()) + offsetof(abi::Launch, stack_bytes),
                &code.stack_bytes, sizeof code.stack_bytes);
    // With few warps, small blocks spread them evenly over the chip.
    const int warps = groups > multiprocessors_ * kBlocksPerMultiprocessor ? kWarpsPerBlock : 1;
    void* parameter = argument_.data();
    driver().launch(code.function, groups / warps, 1, 1, warps * kWarpLanes, 1, 1, 0, busy_stream(),
                    &parameter, nullptr);
  }

  /// An event costs microseconds, and a mark needs none for as long as no command follows it.
  Mark mark(bool timed) override {
    record_last_mark();
    marks_.push_back(timed ? record_event(true) : nullptr);
    return last_ = static_cast<Mark>(marks_.size()) - 1;
  }

  bool reached(Mark mark) override {
    const bool done = marks_[mark] == nullptr
                          ? driver().query_stream.unless(cuda::kNotReady, stream_)
                          : driver().query_event.unless(cuda::kNotReady, marks_[mark]);
    if (done && mark == last_) idle_ = true;
    return done;
  }

  void await(Queue& other, Mark mark) override {
    auto& awaited = static_cast<CudaQueue&>(other);
    awaited.record_last_mark();
    driver().wait_for_event(busy_stream(), awaited.marks_[mark], 0);
  }

  std::chrono::nanoseconds since(Queue& other, Mark from, Mark to) override {
    float milliseconds = 0;
    driver().milliseconds_between(&milliseconds, static_cast<CudaQueue&>(other).marks_[from],
                                  marks_[to]);
    return std::chrono::nanoseconds(static_cast<int64_t>(milliseconds * 1e6));
  }

  /// Returns once no command can touch memory any more. After an error, none can.
  void reset() {
    const Clock::time_point start = Clock::now();
    while (!idle_ && driver().query_stream.attempt(stream_) == cuda::kNotReady) {
      pause_between_polls(Clock::now() - start);
    }
    idle_ = true;
    marks_.clear();
    last_ = -1;
    used_ = {};
  }

  /// Set while the queue is lent.
  std::optional<ContextScope> scope;

 private:
  cuda::Event record_event(bool timed) {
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

  void record_last_mark() {
    if (last_ >= 0 && marks_[last_] == nullptr) marks_[last_] = record_event(false);
  }

  cuda::Stream busy_stream() {
    record_last_mark();
    idle_ = false;
    last_ = -1;
    return stream_;
  }

  const int multiprocessors_;
  cuda::Stream stream_ = nullptr;
  /// Untimed and timed.
  std::array<std::vector<cuda::Event>, 2> events_;
  std::array<size_t, 2> used_{};
  std::vector<cuda::Event> marks_;
  /// The mark that no command follows, if there is one.
  Mark last_ = -1;
  bool idle_ = true;
  std::vector<int64_t> argument_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal)
      : chip_(ordinal),
        traits_{
            .kind = "cuda",
            .description = chip_.description(),
            .target = {.machine = Target::Machine::kNvptx,
                       .compute_capability = chip_.attribute(cuda::kComputeCapabilityMajor) * 10 +
                                             chip_.attribute(cuda::kComputeCapabilityMinor)},
            .piece_bytes = 4 << 20,
            .round_bytes = chip_.memory_bytes / 16,
            .chunk_work = 1 << 19},
        context_(primary_context()),
        limit_(capped(free_memory() / 8 * 7)),
        memory_(source(driver().allocate, driver().free), limit_, chip_.memory_bytes / 8),
        staging_(source(driver().allocate_pinned, driver().free_pinned, 0U), SIZE_MAX,
                 size_t{1} << 30) {}

  const Traits& traits() const override { return traits_; }
  BlockPool& memory() override { return memory_; }
  BlockPool& staging() override { return staging_; }

  std::unique_ptr<DeviceCode> load(const Program& program, const Kernel& kernel) override {
    const ContextScope scope(context_);
    auto code = std::make_unique<CudaCode>(context_, kernel.code);
    driver().find_function(&code->function, code->module, abi::kKernelName);
    int blocks = 0;
    driver().resident_blocks(&blocks, code->function, kWarpsPerBlock * kWarpLanes, 0);
    code->warps = std::max(blocks, 1) * kWarpsPerBlock * chip_.multiprocessors;
    if (program.calls) code->stack_bytes = reserve_stack(code->function);
    return code;
  }

  QueueLease queue() override {
    std::unique_ptr<CudaQueue> queue = idle_queue();
    queue->scope.emplace(context_);
    return {queue.release(), [this](Queue* lent) { take_back(static_cast<CudaQueue*>(lent)); }};
  }

 private:
  cuda::Context primary_context() const {
    cuda::Context context = nullptr;
    driver().retain_primary_context(&context, chip_.handle);
    return context;
  }

  size_t free_memory() const {
    const ContextScope scope(context_);
    size_t free = 0, total = 0;
    driver().memory_info(&free, &total);
    return free;
  }

  BlockPool::Source source(const auto& allocate, const auto& free, auto... flags) const {
    return {[&allocate, flags..., this](size_t bytes) {
              const ContextScope scope(context_);
              std::byte* address = nullptr;
              return allocate.unless(cuda::kOutOfMemory, &address, bytes, flags...) ? address
                                                                                    : nullptr;
            },
            [&free, this](std::byte* address, size_t) {
              const ContextScope scope(context_);
              free.attempt(address);
            }};
  }

  /// Returns what a kernel's calls may use. The driver gives a stack to every thread that the chip
  /// can hold, so a small card or cap means shallow stacks.
  uint32_t reserve_stack(cuda::Function function) {
    const size_t threads =
        size_t{1} * chip_.multiprocessors * chip_.attribute(cuda::kThreadsPerMultiprocessor);
    const size_t for_calls =
        std::clamp<size_t>(std::bit_floor(limit_ / 16 / threads), 2 << 10, 16 << 10);
    int own_frame = 0;
    driver().function_attribute(&own_frame, cuda::kFunctionLocalBytes, function);
    const std::lock_guard lock(mutex_);
    size_t stack = 0;
    driver().get_limit(&stack, cuda::kLimitStackBytes);
    // A function finds out that it is too deep only when it has its frame.
    const size_t needed = own_frame + for_calls + kLargestFrame;
    if (stack >= needed) return for_calls;
    driver().set_limit(cuda::kLimitStackBytes, needed);
    driver().get_limit(&stack, cuda::kLimitStackBytes);  // The driver may grant less.
    if (stack < needed) throw Refusal("needs more stack than the GPU gives a thread");
    return for_calls;
  }

  std::unique_ptr<CudaQueue> idle_queue() {
    const std::lock_guard lock(mutex_);
    if (queues_.empty()) {
      const ContextScope scope(context_);
      return std::make_unique<CudaQueue>(chip_.multiprocessors);
    }
    std::unique_ptr<CudaQueue> queue = std::move(queues_.back());
    queues_.pop_back();
    return queue;
  }

  void take_back(CudaQueue* queue) {
    queue->reset();
    queue->scope.reset();
    const std::lock_guard lock(mutex_);
    queues_.emplace_back(queue);
  }

  static constexpr size_t kLargestFrame = 2 << 10;

  const Chip chip_;
  const Traits traits_;
  const cuda::Context context_;
  const size_t limit_;
  BlockPool memory_, staging_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<CudaQueue>> queues_;
};

int device_count() {
  int count = 0;
  driver().device_count(&count);
  if (count == 0) throw Refusal("the NVIDIA driver finds no GPU");
  return count;
}

}  // namespace

std::vector<std::string> describe_cuda_devices() {
  std::vector<std::string> descriptions(device_count());
  for (int k = 0; k < std::ssize(descriptions); ++k) descriptions[k] = Chip(k).description();
  return descriptions;
}

std::unique_ptr<Device> open_cuda(int ordinal) {
  if (const int count = device_count(); ordinal >= count) {
    throw Refusal(fmt::format("there is no cuda:{}; the last GPU is cuda:{}", ordinal, count - 1));
  }
  return std::make_unique<CudaDevice>(ordinal);
}

}  // namespace sunda
