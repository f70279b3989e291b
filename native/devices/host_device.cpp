#include "devices/host_device.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <random>

#include "devices/faults.h"
#include "support/settings.h"
#include "support/stack.h"
#include "support/waiting.h"

namespace sunda {
namespace {

constexpr size_t kRoundBytes = 256 << 20;

/// What is left of this thread's stack, less room for the JVM's guard pages, the kernel's own frame
/// and the JNI calls of a safepoint.
uint32_t usable_stack() {
  constexpr size_t kReserve = 160 << 10, kMost = 8 << 20;
  return std::clamp(free_stack(), kReserve, kReserve + kMost) - kReserve;
}

std::string_view vector_unit() {
  if (__builtin_cpu_supports("avx512f")) return "AVX-512";
  return __builtin_cpu_supports("avx2") ? "AVX2" : "SSE";
}

class HostDeviceCode final : public DeviceCode {
 public:
  HostDeviceCode(const Program& program, const Kernel& kernel)
      : code_(HostCode::load(kernel.code)) {
    for (const auto& [kind, length] : program.scratch)
      scratch_bytes_ += kernel.lanes * length * size_of(kind);
  }

  int resident_groups() const override { return 0; }
  /// With a margin for the calls on the way to `HostGroup::run`.
  bool fits_this_thread() const override {
    return scratch_bytes_ == 0 || usable_stack() >= scratch_bytes_ + (16 << 10);
  }
  HostCode::Entry entry() const { return code_->entry(); }
  uint32_t scratch_bytes() const { return scratch_bytes_; }

 private:
  std::unique_ptr<HostCode> code_;
  uint32_t scratch_bytes_ = 0;
};

/// Runs its commands on the thread that polls it.
class HostQueue final : public Queue {
 public:
  HostQueue(Faults& faults, bool erratic) : faults_(faults), erratic_(erratic) {}

  void upload(std::byte* device, const std::byte* host, size_t bytes) override {
    add("upload", [=] { std::memcpy(device, host, bytes); });
  }
  void download(std::byte* host, const std::byte* device, size_t bytes) override {
    add("download", [=] { std::memcpy(host, device, bytes); });
  }
  void clear(std::byte* device, size_t bytes) override {
    add("clear", [=] { std::memset(device, 0, bytes); });
  }

  void launch(const DeviceCode& code, int groups, std::span<const int64_t> argument,
              Workers& workers) override {
    add("launch", [&code, &workers, groups, words = std::vector(argument.begin(), argument.end())] {
      workers.run(groups, [&](int) { HostGroup(words).run(code); });
    });
  }

  Mark mark(bool) override {
    const Mark mark = marks_++;
    commands_.emplace_back([this] { reached_at_.push_back(Clock::now()); });
    if (coin()) run_to(mark);
    return mark;
  }

  bool reached(Mark mark) override {
    faults_.check("wait");
    if (!coin()) run_to(mark);
    return mark < std::ssize(reached_at_);
  }

  void await(Queue& other, Mark mark) override {
    commands_.emplace_back([&other, mark] { static_cast<HostQueue&>(other).run_to(mark); });
  }

  std::chrono::nanoseconds since(Queue& other, Mark from, Mark to) override {
    return reached_at_[to] - static_cast<HostQueue&>(other).reached_at_[from];
  }

 private:
  void add(std::string_view call, std::function<void()> command) {
    faults_.check(call);
    commands_.push_back(std::move(command));
  }

  void run_to(Mark mark) {
    for (; std::ssize(reached_at_) <= mark; commands_.pop_front()) commands_.front()();
  }

  bool coin() const {
    thread_local std::minstd_rand random(std::random_device{}());
    return erratic_ && random() % 3 == 0;
  }

  Faults& faults_;
  const bool erratic_;
  std::deque<std::function<void()>> commands_;
  Mark marks_ = 0;
  std::vector<Clock::time_point> reached_at_;
};

size_t physical_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

size_t host_limit() { return std::min<size_t>(physical_memory() / 2, settings().host_memory); }

class HostDevice final : public Device {
 public:
  explicit HostDevice(Traits traits)
      : traits_(std::move(traits)),
        simulates_(!traits_.shares_memory),
        faults_(simulates_ ? settings().test.fault : ""),
        memory_(pages(), simulates_ ? capped(physical_memory() / 2) : host_limit(), idle_limit()),
        staging_(pages(), physical_memory() / 2, idle_limit()) {}

  const Traits& traits() const override { return traits_; }
  BlockPool& memory() override { return memory_; }
  BlockPool& staging() override { return staging_; }

  std::unique_ptr<DeviceCode> load(const Program& program, const Kernel& kernel) override {
    faults_.check("load");
    return std::make_unique<HostDeviceCode>(program, kernel);
  }

  QueueLease queue() override {
    return {new HostQueue(faults_, simulates_), std::default_delete<Queue>()};
  }

 private:
  /// `sim` reuses nothing, so that what an earlier round left cannot stand in for a missing copy.
  size_t idle_limit() const {
    return simulates_ ? 0 : std::min(size_t{512} << 20, host_limit() / 2);
  }

  BlockPool::Source pages() {
    return {[this](size_t bytes) { return allocate(bytes); },
            [](std::byte* address, size_t bytes) { munmap(address, bytes); }};
  }

  std::byte* allocate(size_t bytes) {
    faults_.check("allocate");
    void* address =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) return nullptr;
    madvise(address, bytes, MADV_HUGEPAGE);
    if (simulates_) std::memset(address, 0xA5, bytes);
    return static_cast<std::byte*>(address);
  }

  const Traits traits_;
  const bool simulates_;
  Faults faults_;
  BlockPool memory_, staging_;
};

}  // namespace

HostGroup::HostGroup(std::span<const int64_t> argument) {
  static_assert(offsetof(HostGroup, inputs_) == sizeof(abi::Launch));
  std::memcpy(&launch_, argument.data(), sizeof launch_);
  std::ranges::copy(argument.subspan(sizeof launch_ / sizeof(int64_t)), inputs_.begin());
  launch_.stack_bytes = usable_stack();
}

void HostGroup::run(const DeviceCode& code) {
  const auto& host_code = static_cast<const HostDeviceCode&>(code);
  if (launch_.stack_bytes < host_code.scratch_bytes()) return;
  launch_.stack_bytes -= host_code.scratch_bytes();
  host_code.entry()(this);
}

std::unique_ptr<Device> open_cpu() {
  return std::make_unique<HostDevice>(
      Device::Traits{.kind = "cpu",
                     .description = fmt::format("{} hardware threads, {}",
                                                std::thread::hardware_concurrency(), vector_unit()),
                     .target = {.widen = true},
                     .shares_memory = true,
                     .piece_bytes = 4 << 20,
                     .round_bytes = kRoundBytes,
                     .chunk_work = 4096});
}

std::unique_ptr<Device> open_sim() {
  return std::make_unique<HostDevice>(Device::Traits{.kind = "sim",
                                                     .description = "a simulated GPU, for tests",
                                                     .piece_bytes = 128 << 10,
                                                     .round_bytes = kRoundBytes,
                                                     .chunk_work = 256});
}

}  // namespace sunda
