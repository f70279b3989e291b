#include <cstring>
#include <deque>
#include <optional>

#include "execution/commit.h"
#include "execution/executors.h"
#include "execution/uploader.h"
#include "support/scope_exit.h"
#include "support/waiting.h"

namespace sunda {
namespace {

/// Drives the device from the round's own thread, and leaves all copying to the task queue.
class Pipeline {
 public:
  Pipeline(const Round& round, const ArrayBinding& binding, const MemoryPlan& plan,
           TaskQueue& tasks, RoundResult& result)
      : round_(round),
        binding_(binding),
        plan_(plan),
        result_(result),
        memory_(round.loaded.device.memory().take(plan.bytes)),
        transfers_{round, plan, memory_.get(), tasks, result.costs},
        uploader_(transfers_) {}

  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Commits that have begun are finished whatever went wrong, as the result already counts them.
  ~Pipeline() {
    uploader_.stop();
    for (Flight& flight : flights_) {
      if (flight.commit) transfers_.tasks.finish(flight.commit->batch());
    }
  }

  void run() {
    prepare();
    std::optional<Clock::time_point> idle_since;
    while (!ended_) {
      if (step()) {
        idle_since.reset();
      } else if (!transfers_.tasks.run_one()) {
        const Clock::time_point now = Clock::now();
        pause_between_polls(now - *(idle_since = idle_since.value_or(now)));
      }
    }
  }

 private:
  /// A slice, from its launch to the end of its commit.
  struct Flight {
    Flight(const Transfers& transfers, int slice, Queue& queue)
        : slice(slice), queue(queue), results(transfers), extras(transfers) {}

    const int slice;
    Queue& queue;
    Queue::Mark started = 0, ended = 0, arrived = 0;
    /// Records and the arena are fetched once the counters have told their sizes.
    Download results, extras;
    std::optional<Commit> commit;
  };

  bool sliced() const { return plan_.slices.size() > 1; }

  /// A few records come with the results, as a later copy would wait behind other slices' data.
  int64_t early_record_bytes() const {
    return sliced() ? std::min<int64_t>(plan_.shape.record_bytes, 64 << 10) : 0;
  }

  ArrayAddress locate(int32_t array) const {
    const int32_t kept = round_.arrays[array].kept;
    if (kept >= 0) return {address_bits(round_.residence->address_of(kept))};
    const Placement& placement = plan_.arrays[array];
    const int64_t base = address_bits(transfers_.memory);
    return {base + placement.data, placement.marked.empty() ? 0 : base + placement.map};
  }

  void prepare() {
    binding_.set_headers(round_.arena.data(), address_bits(transfers_.memory + plan_.arena),
                         [this](int32_t array) { return locate(array); });
    // The first queue uploads. It also runs a round's only slice.
    const int queues = sliced() ? 1 + plan_.slots : 1;
    for (int k = 0; k < queues; ++k) queues_.push_back(round_.loaded.device.queue());
    if (!plan_.maps.empty())
      queues_[0]->clear(transfers_.memory + plan_.maps.begin, plan_.maps.size());
  }

  bool step() {
    bool stepped = uploader_.advance(*queues_[0]);
    if (harvested_ != 0 && flights_.front().commit->batch().done()) {
      flights_.pop_front();
      --harvested_;
      stepped = true;
    }
    if (std::ssize(flights_) < plan_.slots && uploader_.has_sent(launched_)) {
      launch(launched_++);
      stepped = true;
    }
    if (harvested_ < flights_.size() &&
        flights_[harvested_].queue.reached(flights_[harvested_].arrived)) {
      harvest(flights_[harvested_++]);
      stepped = true;
    }
    return stepped;
  }

  void launch(int k) {
    Queue& queue = *queues_[sliced() ? 1 + plan_.slot(k) : 0];
    Flight& flight = flights_.emplace_back(transfers_, k, queue);
    const std::byte* memory = transfers_.memory;
    std::vector<int64_t> argument =
        launch_argument(round_, plan_.shape, plan_.slices[k].items,
                        {memory + plan_.control_of(k), memory + plan_.arena,
                         memory + plan_.records_of(k), memory + plan_.partials_of(k)});
    binding_.set_inputs(std::span(argument).subspan(kLaunchWords),
                        [this](int32_t array) { return locate(array); });

    if (sliced()) queue.await(*queues_[0], uploader_.mark_of(k));
    if (round_.timed) flight.started = queue.mark(true);
    queue.launch(*round_.loaded.code, plan_.shape.groups, argument, transfers_.tasks);
    if (round_.timed) flight.ended = queue.mark(true);
    ++result_.costs.launches;

    flight.results.add({plan_.records_of(k), plan_.records_of(k) + early_record_bytes()});
    flight.results.add({plan_.partials_of(k), plan_.partials_of(k) + plan_.shape.partial_bytes});
    Commit::request(plan_, k, flight.results);
    flight.results.add({plan_.control_of(k), plan_.control_of(k) + int64_t{sizeof(abi::Control)}});
    flight.results.start(queue);
    flight.arrived = queue.mark(false);
  }

  void harvest(Flight& flight) {
    const int k = flight.slice;
    const Range items = plan_.slices[k].items;
    abi::Control control{};
    std::memcpy(&control, flight.results.at(plan_.control_of(k)), sizeof control);
    const LaunchOutcome outcome(round_, plan_.shape, items, control);
    const int64_t arena_bytes = outcome.arena_bytes(binding_.writes_arena());
    const int64_t record_bytes = outcome.record_words() * int64_t{sizeof(int64_t)};
    const bool has_records = record_bytes <= early_record_bytes();
    fetch_extras(flight, has_records ? 0 : record_bytes, arena_bytes);
    if (round_.timed) add_kernel_time(flight);

    const std::byte* records =
        (has_records ? flight.results : flight.extras).at(plan_.records_of(k));
    const std::span arena(flight.extras.at(plan_.arena), arena_bytes);
    flight.commit.emplace(
        transfers_, k, flight.results, outcome.ran(),
        std::span(reinterpret_cast<const int64_t*>(records), outcome.record_words()));
    result_.records.reserve(result_.records.size() + outcome.record_words());
    result_.partials.reserve(result_.partials.size() + outcome.partial_words());
    const auto write_arrays = [&] { flight.commit->batch().run_here(); };
    if (round_.program.atomics.need_validation && !round_.validate(arena, write_arrays)) {
      result_.rejected = ended_ = true;
      return;
    }

    // Nothing below can fail.
    outcome.add_to(result_, records, flight.results.at(plan_.partials_of(k)));
    transfers_.tasks.push(flight.commit->batch());
    if (!arena.empty()) {
      result_.arena = arena;
      result_.arena_memory = transfers_.direct() ? std::move(memory_) : flight.extras.release();
    }
    records_ += control.records;
    ended_ =
        result_.end < items.end || items.end == plan_.items.end || records_ >= round_.record_limit;
  }

  void fetch_extras(Flight& flight, int64_t record_bytes, int64_t arena_bytes) {
    if (record_bytes == 0 && arena_bytes == 0) return;
    const int64_t records = plan_.records_of(flight.slice);
    flight.extras.add({records, records + record_bytes});
    flight.extras.add({plan_.arena, plan_.arena + arena_bytes});
    flight.extras.start(flight.queue);
    flight.queue.wait_for(flight.queue.mark(false));
  }

  /// Kernels overlap, and time that they share counts once.
  void add_kernel_time(const Flight& flight) {
    if (flight.slice == 0) origin_ = {&flight.queue, flight.started};
    const auto since_origin = [&](Queue::Mark mark) {
      return flight.queue.since(*origin_.first, origin_.second, mark);
    };
    const std::chrono::nanoseconds start = std::max(since_origin(flight.started), counted_until_);
    counted_until_ = std::max(since_origin(flight.ended), start);
    result_.costs.kernel += counted_until_ - start;
  }

  const Round& round_;
  const ArrayBinding& binding_;
  const MemoryPlan& plan_;
  RoundResult& result_;
  Block memory_;
  const Transfers transfers_;
  Uploader uploader_;
  /// The first `harvested_` are being committed.
  std::deque<Flight> flights_;
  /// Last, so that the device has stopped before any memory is given back.
  std::vector<Device::QueueLease> queues_;

  int launched_ = 0;
  size_t harvested_ = 0;
  uint64_t records_ = 0;
  bool ended_ = false;
  std::pair<Queue*, Queue::Mark> origin_{};
  std::chrono::nanoseconds counted_until_{};
};

int threads_for(const Round& round, const MemoryPlan& plan) {
  const int64_t moved = plan.arena + std::ssize(round.arena) - plan.maps.begin;
  int64_t threads =
      (moved + (std::ssize(plan.read) + std::ssize(plan.written)) * kBytesPerCall) / kTaskBytes;
  if (round.loaded.code->resident_groups() == 0)
    threads = std::max<int64_t>(threads, plan.shape.groups);
  return static_cast<int>(std::clamp<int64_t>(threads, 1, round.workers.size()));
}

}  // namespace

void run_on_copies(const Round& round, RoundResult& result) {
  const ArrayBinding binding(round);
  const MemoryPlan plan(round, binding);
  const ScopeExit note_writes([&] {
    if (round.residence == nullptr || result.costs.launches == 0) return;
    round.residence->note_writes(binding.written_residents(), result.end == round.items.begin);
  });
  TaskQueue tasks(threads_for(round, plan));
  round.workers.run(tasks.size(), [&](int worker) {
    if (worker != 0) return tasks.serve();
    const ScopeExit close([&] { tasks.close(); });
    Pipeline(round, binding, plan, tasks, result).run();
  });
}

}  // namespace sunda
