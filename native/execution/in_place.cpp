#include <cstring>
#include <optional>

#include "devices/host_device.h"
#include "execution/executors.h"
#include "execution/launch.h"
#include "execution/pause_timer.h"
#include "execution/ranges.h"
#include "execution/shared_pins.h"

namespace sunda {
namespace {

/// Lets helpers run the kernel only while the arrays are pinned. The round's own thread leads.
class Gate {
 public:
  /// For a helper. False if the launch is over.
  bool enter() { return pass(kRunning); }
  void leave() { change(-kRunning); }
  /// For a helper inside: steps out until the leader has pinned again.
  void park() {
    state_ |= kClosed;
    change(kParked - kRunning);
    pass(kRunning - kParked);
  }

  void open() { change(-kClosed); }
  void finish() { change(kFinished - kClosed); }
  void await_finish() const {
    await_value(state_, [](int64_t state) { return (state & kFinished) != 0; });
  }

  void close_and_await_helpers() {
    state_ |= kClosed;
    await_value(state_, [](int64_t state) { return count(state, kRunning) == 0; });
  }
  /// For a leader whose own group has ended. Closes the gate when all helpers have parked or left,
  /// and tells whether any parked.
  bool await_parked_helpers() {
    const auto quiet = [](int64_t state) {
      return count(state, kRunning) == 0 && ((state & kClosed) != 0 || count(state, kParked) == 0);
    };
    int64_t state = 0;
    do {
      state = await_value(state_, quiet);
    } while (!state_.compare_exchange_strong(state, state | kClosed));
    return count(state, kParked) != 0;
  }

 private:
  static constexpr int64_t kRunning = 1, kParked = 1 << 16;
  static constexpr int64_t kClosed = int64_t{1} << 32, kFinished = kClosed * 2;

  static int64_t count(int64_t state, int64_t unit) { return state / unit % kParked; }

  void change(int64_t delta) {
    state_ += delta;
    state_.notify_all();
  }

  bool pass(int64_t delta) {
    int64_t state = 0;
    do {
      state = await_value(state_, [](int64_t value) { return (value & kClosed) == 0; });
      if ((state & kFinished) != 0) return false;
    } while (!state_.compare_exchange_strong(state, state + delta));
    return true;
  }

  std::atomic<int64_t> state_ = kClosed;
};

/// Until a kernel has been timed, its items may be long, whatever the estimate of their work.
int threads_for(const Round& round) {
  constexpr double kNanosWorthAThread = 15'000;
  const double nanos_per_work = round.loaded.nanos_per_work;
  const int most = round.workers.size();
  if (nanos_per_work == 0) return most;
  const double nanos = nanos_per_work * total_work(round, round.items);
  return static_cast<int>(std::clamp<double>(nanos / kNanosWorthAThread, 1, most));
}

class InPlaceRound {
 public:
  explicit InPlaceRound(const Round& round)
      : round_(round),
        binding_(round),
        shape_(shape_launch(round, {.items = std::min(round.items.size(), round.item_limit),
                                    .threads = threads_for(round)})),
        items_{round.items.begin, round.items.begin + shape_.items},
        control_(initial_control(round, shape_)),
        pins_(round.table, static_cast<int32_t>(round.arrays.size()),
              !round.loaded.kernel.target.polls) {
    take_memory();
    argument_ =
        launch_argument(round, shape_, items_,
                        {reinterpret_cast<std::byte*>(&control_), arena_, records_, partials_});
    if (round.loaded.kernel.target.polls) timer_.emplace(control_.pause);
  }

  void run(RoundResult& result) {
    // Once items have run, nothing may fail.
    result.records.reserve(shape_.record_bytes / sizeof(int64_t));
    result.partials.reserve(shape_.partial_bytes / sizeof(int64_t));
    round_.workers.run(shape_.groups, [this](int worker) { worker == 0 ? lead() : help(); });

    const LaunchOutcome outcome(round_, shape_, items_, control_);
    outcome.add_to(result, records_, partials_);
    if (const size_t bytes = outcome.arena_bytes(binding_.writes_arena()); bytes != 0) {
      result.arena = {arena_, bytes};
      result.arena_memory = std::move(memory_);
    }
    result.costs.launches = 1;
    result.costs.kernel = kernel_time_;
    round_.loaded.nanos_per_work =
        static_cast<double>(busy_nanos_) / total_work(round_, outcome.ran());
  }

 private:
  struct Participant {
    InPlaceRound& round;
    bool leads;
    HostGroup group;
  };

  void take_memory() {
    const bool copies_arena = binding_.writes_arena() || round_.program.allocates;
    Partition parts;
    const int64_t partials = parts.add(shape_.partial_bytes);
    const int64_t arena = parts.add(copies_arena ? PoolBounds(round_, shape_).end_bytes() : 0);
    const int64_t records = parts.add(shape_.record_bytes);
    memory_ = round_.loaded.device.memory().take(parts.size());
    partials_ = memory_.get() + partials;
    records_ = memory_.get() + records;
    arena_ = copies_arena ? memory_.get() + arena : round_.arena.data();
    if (!copies_arena) return;
    round_.workers.for_each(std::ssize(round_.arena), 256 << 10,
                            [this](int64_t begin, int64_t end) {
                              std::memcpy(arena_ + begin, round_.arena.data() + begin, end - begin);
                            });
  }

  void lead() {
    SharedPins::Share share(pins_);
    leaders_share_ = &share;
    if (!pin()) {
      gate_.finish();
      throw std::bad_alloc();
    }
    const Clock::time_point start = Clock::now();
    run_group(true);
    while (gate_.await_parked_helpers()) pin_again();
    kernel_time_ = Clock::now() - start;
    gate_.finish();
  }

  void help() {
    std::optional<SharedPins::Share> share;
    if (pins_.is_shared()) share.emplace(pins_).pin();
    if (gate_.enter()) {
      run_group(false);
      gate_.leave();
    }
    if (share && !share->empty()) gate_.await_finish();
  }

  void run_group(bool leads) {
    const Clock::time_point start = Clock::now();
    Participant self{*this, leads, HostGroup(argument_)};
    self.group.launch().safepoint = address_bits(reinterpret_cast<void*>(&safepoint));
    self.group.launch().safepoint_argument = address_bits(&self);
    binding_.set_inputs(self.group.inputs(), locator());
    self.group.run(*round_.loaded.code);
    busy_nanos_ += std::chrono::nanoseconds(Clock::now() - start).count();
  }

  static void safepoint(Participant* self) noexcept {
    InPlaceRound& round = self->round;
    if (self->leads) {
      round.gate_.close_and_await_helpers();
      round.pin_again();
    } else {
      round.gate_.park();
    }
    round.binding_.set_inputs(self->group.inputs(), round.locator());
  }

  /// A collection that was waiting runs in between, and may move the arrays.
  void pin_again() {
    leaders_share_->unpin();
    if (leaders_share_->harmful())
      std::atomic_ref(control_.stop).store(control_.claimed != 0 ? 1 : 0);
    std::atomic_ref(control_.pause).store(0);
    pin();
  }

  bool pin() {
    leaders_share_->pin();
    if (!pins_.await()) return false;
    binding_.set_headers(arena_, address_bits(arena_), locator());
    // Many arrays take long to pin, so they are held for longer.
    const std::chrono::nanoseconds to_repay(500 * round_.arrays.size());
    using std::chrono::milliseconds;
    if (timer_)
      timer_->start(std::clamp<Clock::duration>(to_repay, milliseconds(3), milliseconds(8)));
    gate_.open();
    return true;
  }

  struct Locator {
    std::span<void* const> addresses;

    ArrayAddress operator()(int32_t array) const { return {address_bits(addresses[array])}; }
  };
  Locator locator() const { return {pins_.addresses()}; }

  const Round& round_;
  const ArrayBinding binding_;
  const LaunchShape shape_;
  const Range items_;
  alignas(128) abi::Control control_;
  alignas(128) Gate gate_;
  std::atomic<int64_t> busy_nanos_ = 0;
  SharedPins pins_;
  SharedPins::Share* leaders_share_ = nullptr;
  Block memory_;
  std::byte *arena_ = nullptr, *records_ = nullptr, *partials_ = nullptr;
  std::vector<int64_t> argument_;
  std::optional<PauseTimer> timer_;
  std::chrono::nanoseconds kernel_time_{};
};

}  // namespace

void run_in_place(const Round& round, RoundResult& result) { InPlaceRound(round).run(result); }

}  // namespace sunda
