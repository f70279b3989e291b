#include "passes/hoist_checks.h"

#include <algorithm>
#include <ranges>

#include "ir/builder.h"
#include "passes/loops.h"

namespace sunda::passes {
namespace {

using ir::Block;
using ir::Op;
using ir::Predicate;
using ir::Value;

class Hoister {
 public:
  Hoister(ir::Module& module, ir::Function& function, const Graph& graph, Block& header,
          const std::set<Position>& failed)
      : function_(function),
        graph_(graph),
        loop_(graph, header),
        effects_(function, loop_),
        before_(module, function, &loop_.preheader()),
        exit_(loop_.resume_point()) {
    if (exit_ != nullptr && failed.contains(exit_->point.position)) exit_ = nullptr;
  }

  void run() {
    std::optional<Loop::Count> count;
    for (Block* block : loop_.blocks(function_)) {
      if (!loop_.owns(*block)) continue;
      const bool may_hoist = exit_ != nullptr && loop_.always_runs(*block);
      if (may_hoist && count && is_skipped_ == nullptr &&
          graph_.dominates(count->body->id, block->id)) {
        measure(*count);
      }
      std::erase_if(block->values, [&](Value* value) {
        if (may_hoist && value->is(Op::kGuard)) hoist(*value);
        return move(*value, may_hoist);
      });
      if (may_hoist && !count) count = loop_.count_by(*block);
    }
  }

 private:
  /// `first + stride * iteration`, modulo 2^32.
  struct Linear {
    Value *first, *stride;
  };

  /// Loads, and what checks are made of. LLVM moves the rest.
  bool can_move(const Value& value, bool always_runs) const {
    if (!std::ranges::all_of(value.args, [&](Value* arg) { return loop_.is_invariant(arg); })) {
      return false;
    }
    if (value.is(Op::kLoadElement)) return always_runs && effects_.lets_move(value);
    if (value.is(Op::kLength) || value.is(Op::kLoadField)) return effects_.lets_move(value);
    const bool may_trap = (value.is(Op::kDiv) || value.is(Op::kRem)) && !value.args[1]->is_const();
    return value.is_arithmetic() && !may_trap && value.type != Kind::kFloat &&
           value.type != Kind::kDouble;
  }

  bool move(Value& value, bool always_runs) {
    if (!can_move(value, always_runs)) return false;
    // Its check may be a branch to a handler, which stays behind, or may pass only because the loop
    // is skipped. So the load depends on its bounds instead.
    if (value.is(Op::kLoadElement) && value.args.size() == 2) {
      Value* length = before_.add(Op::kLength, Kind::kInt, {value.args[0]});
      value.args.push_back(before_.compare(Predicate::kBelow, value.args[1], length));
    }
    Block& preheader = loop_.preheader();
    value.block = &preheader;
    preheader.values.insert(preheader.values.end() - 1, &value);
    return true;
  }

  Value* wide(Value* value) const { return before_.convert(Kind::kLong, value); }
  Value* both(Value* a, Value* b) const { return before_.binary(Op::kAnd, a, b); }
  Value* fits_int(Value* wide_value) const {
    return before_.compare(Predicate::kEq, wide(before_.convert(Kind::kInt, wide_value)),
                           wide_value);
  }

  void measure(const Loop::Count& count) {
    const auto number = [&](int64_t value) { return before_.constant(Kind::kLong, value); };
    is_skipped_ = before_.compare(negated(count.predicate), count.first, count.limit);
    const bool is_inclusive =
        count.predicate == Predicate::kLe || count.predicate == Predicate::kGe;
    Value* distance = count.step > 0
                          ? before_.binary(Op::kSub, wide(count.limit), wide(count.first))
                          : before_.binary(Op::kSub, wide(count.first), wide(count.limit));
    distance = before_.binary(Op::kSub, distance, number(is_inclusive ? 0 : 1));
    last_iteration_ = before_.binary(Op::kDiv, distance, number(std::abs(count.step)));

    ends_ = before_.truth(true);
    if (count.predicate == Predicate::kNe) {
      ends_ = before_.compare(Predicate::kGe, distance, number(0));
    } else if (is_inclusive || std::abs(count.step) != 1) {
      ends_ = fits_int(before_.binary(Op::kAdd, wide(count.limit), number(count.step)));
    }
  }

  std::optional<Linear> linear(Value* value) const {
    if (value->type != Kind::kInt) return std::nullopt;
    if (loop_.is_invariant(value)) return Linear{value, before_.integer(0)};
    if (const auto increment = loop_.increment_of(value)) {
      return Linear{value->args[0],
                    before_.binary(Op::kMul, increment->first, before_.integer(increment->second))};
    }
    const bool adds = value->is(Op::kAdd) || value->is(Op::kSub);
    if (!adds && !value->is(Op::kMul) && !value->is(Op::kShl)) return std::nullopt;
    Value *left = value->args[0], *right = value->args[1];
    if (value->is(Op::kMul) && loop_.is_invariant(left)) std::swap(left, right);
    if ((!adds && !loop_.is_invariant(right)) || --budget_ < 0) return std::nullopt;
    const auto a = linear(left), b = linear(right);
    if (!a || !b) return std::nullopt;
    return Linear{before_.binary(value->op, a->first, b->first),
                  before_.binary(value->op, a->stride, adds ? b->stride : right)};
  }

  /// For a linear index. Null if the condition is of another kind.
  Value* holds_throughout(Value* condition) {
    // What came out of an inner loop holds if that is skipped.
    if (condition->is(Op::kOr) && loop_.is_invariant(condition->args[1])) {
      Value* holds = holds_throughout(condition->args[0]);
      return holds == nullptr ? nullptr : before_.binary(Op::kOr, holds, condition->args[1]);
    }
    if (!condition->is(Op::kCompare) || !loop_.is_invariant(condition->args[1])) return nullptr;
    const Predicate predicate = condition->predicate;
    if (predicate <= Predicate::kNe || predicate == Predicate::kNotBelow) return nullptr;
    budget_ = kMaxTerms;
    const auto index = linear(condition->args[0]);
    if (!index) return nullptr;
    // In 64 bits the index is monotonic, so what holds at both ends holds between them.
    Value* last = before_.binary(Op::kAdd, wide(index->first),
                                 before_.binary(Op::kMul, wide(index->stride), last_iteration_));
    Value* limit = condition->args[1];
    Value* holds = both(before_.compare(predicate, index->first, limit),
                        before_.compare(predicate, last, wide(limit)));
    return predicate == Predicate::kBelow ? holds : both(holds, fits_int(last));
  }

  void hoist(Value& guard) {
    Value* condition = guard.args[0];
    if (guard.is_covered || condition->is_const() ||
        guard.exit->point.reason == ExitReason::kForced) {
      return;
    }
    const bool is_invariant = loop_.is_invariant(condition);
    if (!is_invariant) {
      Value* holds = is_skipped_ == nullptr ? nullptr : holds_throughout(condition);
      if (holds == nullptr) return;
      condition = both(holds, ends_);
    }
    if (is_skipped_ != nullptr) condition = before_.binary(Op::kOr, condition, is_skipped_);
    Value* hoisted = before_.add(Op::kGuard, Kind::kVoid, {condition});
    hoisted->exit = exit_;
    // Loads may follow an invariant guard out of the loop, so it must be proved where it now is.
    hoisted->covers = guard.covers != nullptr || is_invariant ? guard.covers : &guard;
    guard.is_covered = true;
    guard.exit = nullptr;
  }

  static constexpr int kMaxTerms = 32;

  ir::Function& function_;
  const Graph& graph_;
  const Loop loop_;
  const LoopEffects effects_;
  const ir::Builder before_;
  /// Null if no guard may be hoisted.
  ir::Exit* exit_;
  /// These are set once the blocks in hand are past the test that counts the loop.
  Value* is_skipped_ = nullptr;
  Value* last_iteration_ = nullptr;
  /// The counter meets its limit without wrapping round.
  Value* ends_ = nullptr;
  mutable int budget_ = 0;
};

}  // namespace

void hoist_checks(ir::Module& module, const std::set<Position>& failed) {
  for (ir::Function* function : module.functions) {
    const Graph graph = function->graph();
    // Inner loops first, so that invariants can move on through the outer ones.
    for (Block* block : function->blocks | std::views::reverse) {
      if (graph.is_header(block->id)) Hoister(module, *function, graph, *block, failed).run();
    }
  }
}

}  // namespace sunda::passes
