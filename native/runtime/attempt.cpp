#include "runtime/attempt.h"

#include <algorithm>
#include <random>

#include "execution/ranges.h"
#include "jvm/pool_workers.h"
#include "support/stopwatch.h"
#include "support/trace.h"

namespace sunda {
namespace {

constexpr std::chrono::microseconds kShortestTellingKernel{100};
/// In operations: about a tenth of a second on a few cores.
constexpr double kLeastTrialWork = 2e9;

uint64_t fresh_seed() {
  thread_local std::mt19937_64 generator = [] {
    std::random_device entropy;
    std::seed_seq seeds{entropy(), entropy(), entropy(), entropy()};
    return std::mt19937_64(seeds);
  }();
  return generator();
}

int64_t size_or_zero(Range range) { return range.empty() ? 0 : range.size(); }

}  // namespace

Attempt::Attempt(std::shared_ptr<Variant> variant, Device& device, std::vector<int64_t> root_values,
                 Range items)
    : variant_(std::move(variant)),
      device_(device),
      root_values_(std::move(root_values)),
      items_(items),
      footprint_(footprint_of(program(), root_values_, items_)) {}

Range Attempt::touched(size_t use) const {
  return hull(footprint_.reads[use], footprint_.writes[use]);
}

bool Attempt::choose_kernel(Pinning pinning, Range call, bool waits) {
  const Target target = target_for(device_, program(), pinning);
  kernels_ = variant_->find_kernel(device_, target, footprint_.proofs);
  if (kernels_ != nullptr) return true;
  // The analysis may prove less of some items than of all, though what holds for all holds for
  // some.
  const Proofs proofs = footprint_of(program(), root_values_, call).proofs;
  kernels_ = variant_->find_kernel(device_, target, proofs);
  if (kernels_ == nullptr && waits) kernels_ = &variant_->make_kernel(device_, target, proofs);
  return kernels_ != nullptr;
}

void Attempt::run(const HeapImage& image, Options options) {
  const Settings::Test& test = settings().test;
  const uint32_t record_limit =
      test.records == 0 ? options.record_limit : std::min(options.record_limit, test.records);
  const LoadedKernel& loaded = kernels_->choose(options.waits);
  result_ = run_round({.program = program(),
                       .loaded = loaded,
                       .workers = pool_workers(),
                       .table = image.table,
                       .items = items_,
                       .root_values = root_values_,
                       .footprint = footprint_,
                       .inputs = image.inputs,
                       .arrays = image.arrays,
                       .residence = image.residence,
                       .arena = image.arena,
                       .arena_is_writable = image.arena_is_writable,
                       .type_tests = image.type_tests,
                       .record_limit = record_limit,
                       .item_limit = kernels_->is_open() ? trial_items() : INT64_MAX,
                       .seed = fresh_seed(),
                       .validate = std::move(options.validate),
                       .timed = options.timed});
  if (result_.costs.kernel >= kShortestTellingKernel && result_.end > items_.begin) {
    kernels_->record(loaded, result_.costs.kernel,
                     footprint_.work * static_cast<double>(result_.end - items_.begin));
  }
  if (!result_.records.empty()) {
    exited_ = ExitedItems(result_.records, program().record_words);
    ran_out_of_records_ =
        never_ran_items() > 0 && result_.records.size() / program().record_words >= record_limit;
  }
  for (size_t i = 0; i < exited_.size(); ++i) {
    const abi::RecordHeader header = header_of(exited_[i].front());
    variant_->learn(header);
    ++causes_[header.cause];
  }
  for (const auto& [cause, count] : causes_) {
    variant_->learn_frequency(program().exits[cause], count, result_.end - items_.begin);
  }
  if (settings().trace) trace_round(image);
}

int64_t Attempt::trial_items() const {
  // Each worker needs many items for a trial to be fair to vector code.
  const int64_t for_workers = int64_t{1024} * pool_workers().size();
  const auto for_work = static_cast<int64_t>(kLeastTrialWork / std::max(footprint_.work, 1.0));
  return std::max({items_.size() / 8, for_workers, for_work});
}

bool Attempt::pool_overflowed() const {
  const auto is_exhaustion = [&](const auto& cause) {
    return program().exits[cause.first].reason == ExitReason::kPoolExhausted;
  };
  const bool stopped_early =
      never_ran_items() > 0 && !ran_out_of_records_ && result_.failure.empty() && !result_.rejected;
  return program().allocates && (stopped_early || std::ranges::any_of(causes_, is_exhaustion));
}

int64_t Attempt::footprint_bytes(const HeapImage& image) const {
  int64_t up = std::ssize(image.arena), down = 0;
  for (const OutsideArray& array : image.arrays) {
    const bool is_whole = array.header != 0;
    up +=
        size_of(array.kind) * (is_whole ? array.length : size_or_zero(footprint_.reads[array.use]));
    down += size_of(array.kind) * (is_whole ? 0 : size_or_zero(footprint_.writes[array.use]));
  }
  return std::max(up, down);
}

void Attempt::trace_round(const HeapImage& image) const {
  const int number = variant_->number();
  const RoundCosts& costs = result_.costs;
  trace(
      "program {}: items {} to {} on {}, {} never ran; kernel {:.3f} ms, transfer {:.3f} ms; "
      "arena of {} bytes and {} arrays; {} bytes up, {} down",
      number, items_.begin, result_.end, device_.traits().kind, never_ran_items(),
      to_milliseconds(costs.kernel), to_milliseconds(costs.transfer), image.arena.size(),
      image.arrays.size(), costs.uploaded_bytes, costs.downloaded_bytes);
  if (program().allocates) {
    trace("program {}: allocated {} bytes, with {} refills{}", number, costs.allocated_bytes,
          costs.refills, pool_overflowed() ? "; the pool ran out" : "");
  }
  for (const auto& [cause, count] : causes_) {
    const ExitPoint& exit = program().exits[cause];
    trace("program {}: {} deoptimized ({}): {}", number, count, name_of(exit.reason),
          exit.description);
  }
  if (result_.rejected) trace("program {}: atomics failed validation", number);
  if (!result_.failure.empty()) trace("program {}: failed: {}", number, result_.failure);
}

}  // namespace sunda
