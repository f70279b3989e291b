#include "compiler/footprint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "compiler/interval.h"
#include "compiler/interval_plan.h"
#include "ir/builder.h"

namespace sunda {
namespace {

using ir::Op;
using ir::Value;
using Plan = IntervalPlan;

/// Operations that may pass between two polls: about a millisecond.
constexpr double kBriefWork = 1 << 22;
/// Stands in for the trips of a loop when nothing useful bounds them.
constexpr double kTypicalTrips = 64;
constexpr double kMostLikelyTrips = 1 << 26;
/// Only the range of an int bounds a loop that may have so many.
constexpr double kUnknownTrips = 1 << 30;
/// With so few operations for each element, walking along an array is much like copying it.
constexpr int kLightTrip = 100;

class Analysis {
 public:
  Analysis(const Program& program, std::span<const int64_t> roots, Range items)
      : program_(program),
        plan_(*program.intervals),
        roots_(roots),
        items_(items),
        intervals_(plan_.steps.size()) {
    result_.proofs.facts.resize(program.ir->value_count);
    result_.reads.resize(program.arrays.size());
    result_.writes.resize(program.arrays.size());
  }

  Footprint run() && {
    while (sweep()) {
    }
    for (const Plan::Guard& guard : plan_.guards) {
      if (intervals_[guard.condition].low == 1) facts(*guard.value) |= kPasses;
    }
    for (const Value* exit : plan_.exits) {
      if (exit->covers != nullptr) facts(*exit) = facts(*exit->covers);
    }
    for (const Plan::Access& access : plan_.accesses) note_access(access);
    for (size_t use = 0; use < plan_.dense.size(); use++) check_dense(use);
    measure_loops();
    return std::move(result_);
  }

 private:
  uint8_t& facts(const Value& value) { return result_.proofs.facts[value.id]; }
  int64_t length_of(size_t use) const { return roots_[program_.arrays[use].root]; }

  Interval read(const Plan::Operand& operand) const {
    Interval interval = intervals_[operand.slot];
    for (const auto& [predicate, other] : operand.conditions)
      interval = interval.where(predicate, intervals_[other]);
    return interval;
  }

  Interval given(const Value& value) const {
    if (value.is(Op::kConst)) return Interval::of(value.bits);
    if (value.is(Op::kRoot)) return Interval::of(roots_[value.bits]);
    if (value.is(Op::kItem)) return {items_.begin, items_.end - 1};
    if (value.is(Op::kLength)) return {0, INT32_MAX};
    const bool is_narrow = value.is(Op::kLoadElement) || value.is(Op::kLoadScratch) ||
                           value.is(Op::kLoadField) || value.is(Op::kConvert);
    return Interval::all_of(is_narrow ? value.kind : value.type);
  }

  /// Growth along a back edge jumps to the limit of the type, so that the sweeps end. The loop's
  /// test narrows the value again wherever it is used.
  Interval join(const Plan::Step& phi, int slot) const {
    Interval joined = intervals_[slot];
    const Interval all = Interval::all_of(phi.value->type);
    for (size_t k = 0; k < phi.operands.size(); k++) {
      Interval more = read(phi.operands[k]);
      const bool is_back_edge = phi.value->block->predecessors[k]->id >= phi.value->block->id;
      if (is_back_edge && !more.is_empty() && !joined.is_empty()) {
        more = {more.low < joined.low ? all.low : more.low,
                more.high > joined.high ? all.high : more.high};
      }
      joined = joined.joined(more);
    }
    return joined;
  }

  Interval compute(const Plan::Step& step) {
    std::array<Interval, 3> operands;
    for (size_t k = 0; k < step.operands.size(); k++) {
      operands[k] = read(step.operands[k]);
      if (operands[k].is_empty()) {
        facts(*step.value) = kNoWrap | kNonNegative;  // Anything holds where no item goes.
        return {};
      }
    }
    const Outcome outcome = evaluate(*step.value, std::span(operands).first(step.operands.size()));
    facts(*step.value) = outcome.facts;
    return outcome.interval;
  }

  /// True if an interval grew.
  bool sweep() {
    bool grew = false;
    for (int slot = 0; slot < std::ssize(plan_.steps); slot++) {
      const Plan::Step& step = plan_.steps[slot];
      const Interval interval = step.operands.empty()      ? given(*step.value)
                                : step.value->is(Op::kPhi) ? join(step, slot)
                                                           : compute(step);
      grew |= std::exchange(intervals_[slot], interval) != interval;
    }
    return grew && !plan_.loops.empty();
  }

  void note_access(const Plan::Access& access) {
    const auto use = static_cast<size_t>(access.value->bits);
    const Interval any = access.index ? read(*access.index) : Interval::all_of(Kind::kInt);
    const Interval index = any.where(ir::Predicate::kBelow, Interval::of(length_of(use)));
    if (index.is_empty()) return;
    const auto include = [&](Range& range) {
      const Interval both = index.joined({range.begin, range.end - 1});
      range = {both.low, both.high + 1};
    };
    if (access.value->writes()) include(result_.writes[use]);
    if (!access.value->is(Op::kStoreElement)) include(result_.reads[use]);
  }

  int64_t for_first_item(const Value& value) const {
    if (value.is_floating()) return given(value).low;
    const int64_t first = for_first_item(*value.args[0]);
    if (value.is(Op::kConvert)) return ir::narrow(value.kind, first);
    return ir::fold(value.op, value.type, first, for_first_item(*value.args[1])).value_or(0);
  }

  void check_dense(size_t use) {
    const auto& stores = plan_.dense[use].stores;
    if (stores.empty()) return;
    const int64_t first = for_first_item(*stores[0]->args[1]);
    const bool agree = std::ranges::all_of(
        stores, [&](const Value* store) { return for_first_item(*store->args[1]) == first; });
    if (!agree || first < 0 || items_.size() > length_of(use) - first) return;
    facts(*stores[0]) |= kDense;
    result_.writes[use] = {first, first + items_.size()};
  }

  static bool may_wrap(const Plan::Loop& loop, Interval first, Interval limit) {
    using enum ir::Predicate;
    if (loop.predicate == kNe)
      return loop.step > 0 ? first.high > limit.low : first.low < limit.high;
    const int64_t short_of_limit = loop.predicate == kLt || loop.predicate == kGt ? 1 : 0;
    return loop.step > 0 ? limit.high - short_of_limit + loop.step > INT32_MAX
                         : limit.low + short_of_limit + loop.step < INT32_MIN;
  }

  /// Infinite if unknown.
  double most_trips(const Plan::Loop& loop) const {
    if (loop.step == 0) return INFINITY;
    const Interval first = intervals_[loop.first], limit = intervals_[loop.limit];
    if (first.is_empty() || limit.is_empty()) return 0;
    if (may_wrap(loop, first, limit)) return INFINITY;
    const int64_t distance = loop.step > 0 ? limit.high - first.low : first.high - limit.low;
    return static_cast<double>(std::max<int64_t>(distance / std::abs(loop.step) + 1, 0));
  }

  void measure_loops() {
    // For one trip of each loop, and lastly for the item.
    struct Cost {
      double likely = 0, between_polls = 0;
    };
    std::vector<Cost> costs(plan_.loops.size() + 1);
    for (const int index :
         std::views::iota(0, static_cast<int>(plan_.loops.size())) | std::views::reverse) {
      const Plan::Loop& loop = plan_.loops[index];
      Cost& outer = loop.parent < 0 ? costs.back() : costs[loop.parent];
      const double trips = most_trips(loop);
      outer.likely +=
          (trips < kMostLikelyTrips ? trips : kTypicalTrips) * (loop.size + costs[index].likely);
      const double work = trips * (loop.size + costs[index].between_polls);
      const bool is_like_a_copy =
          loop.sweeps_array && trips >= kUnknownTrips && loop.size <= kLightTrip;
      if (work > kBriefWork && !is_like_a_copy) continue;
      if (loop.poll != nullptr) facts(*loop.poll) |= kBrief;
      outer.between_polls += std::min(work, kBriefWork);
    }
    result_.work = plan_.size_outside_loops + costs.back().likely;
  }

  const Program& program_;
  const Plan& plan_;
  const std::span<const int64_t> roots_;
  const Range items_;
  std::vector<Interval> intervals_;
  Footprint result_;
};

}  // namespace

bool Proofs::implies(const Proofs& assumed) const {
  uint8_t missing = 0;
  for (size_t id = 0; id < facts.size(); id++) missing |= assumed.facts[id] & ~facts[id];
  return missing == 0;
}

Proofs Proofs::common_with(const Proofs& other) const {
  Proofs common = *this;
  std::ranges::transform(facts, other.facts, common.facts.begin(), std::bit_and());
  return common;
}

Footprint footprint_of(const Program& program, std::span<const int64_t> root_values, Range items) {
  return Analysis(program, root_values, items).run();
}

KernelTraits traits_of(const Program& program, const Proofs& proofs) {
  const Plan& plan = *program.intervals;
  const auto can_exit = [&](const Value* exit) { return (proofs.facts[exit->id] & kPasses) == 0; };
  KernelTraits traits{.can_exit = std::ranges::any_of(plan.exits, can_exit)};
  for (const auto& [stores, later_exits] : plan.dense) {
    traits.dense.push_back(!stores.empty() && (proofs.facts[stores[0]->id] & kDense) != 0 &&
                           std::ranges::none_of(later_exits, can_exit));
  }
  return traits;
}

}  // namespace sunda
