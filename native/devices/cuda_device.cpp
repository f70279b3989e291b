#include "devices/cuda_device.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <mutex>

#include "device_code/abi.h"
#include "devices/cuda_queue.h"
#include "support/refusal.h"
#include "support/settings.h"

namespace sunda {
namespace {

using abi::kWarpLanes;
using abi::kWarpsPerBlock;
using cuda::ContextScope;
using cuda::driver;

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
                 std::min<size_t>(1 << 30, settings().host_memory)) {}

  const Traits& traits() const override { return traits_; }
  BlockPool& memory() override { return memory_; }
  BlockPool& staging() override { return staging_; }

  std::unique_ptr<DeviceCode> load(const Program& program, const Kernel& kernel) override {
    const ContextScope scope(context_);
    auto code = std::make_unique<CudaCode>(context_, kernel.code, abi::kKernelName);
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
      return std::make_unique<CudaQueue>(chip_.multiprocessors, courier_,
                                         staging_.take(sizeof(uint32_t)));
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
  Courier courier_{context_};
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
