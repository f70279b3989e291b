#include "passes/loops.h"

#include <algorithm>
#include <ranges>

namespace sunda::passes {

using ir::Op;
using ir::Predicate;
using ir::Value;

namespace {

bool may_alias(const Value& a, const Value& b) {
  if (a.field != nullptr || b.field != nullptr) return a.field == b.field;
  const Value *first = a.args[0], *second = b.args[0];
  const auto is_distinct = [](const Value* one) {
    return one->is(Op::kRoot) || one->is(Op::kNewArray);
  };
  return a.kind == b.kind && (first == second || !is_distinct(first) || !is_distinct(second));
}

}  // namespace

ir::Exit* Loop::resume_point() const {
  for (const Value* value : preheader().values | std::views::reverse) {
    if (value->is(Op::kGuard) && value->args[0]->is_const(1) && value->exit != nullptr)
      return value->exit;
    // Only what has been hoisted may come between.
    if (value->has_effect() && !value->is(Op::kGuard) && !value->is_terminator()) break;
  }
  return nullptr;
}

std::optional<std::pair<Value*, int>> Loop::increment_of(const Value* phi) const {
  if (!phi->is(Op::kPhi) || phi->block != &header_ || !phi->is_integer()) return std::nullopt;
  const Value* next = phi->args[1];
  if (!next->is(Op::kAdd) && !next->is(Op::kSub)) return std::nullopt;
  if (next->args[0] != phi || !is_invariant(next->args[1])) return std::nullopt;
  return std::pair{next->args[1], next->is(Op::kAdd) ? 1 : -1};
}

std::vector<ir::Block*> Loop::blocks(const ir::Function& function) const {
  std::vector<ir::Block*> blocks;
  std::copy_if(function.blocks.begin() + header_.id, function.blocks.end(),
               std::back_inserter(blocks),
               [&](const ir::Block* block) { return contains(*block); });
  return blocks;
}

std::optional<Loop::Count> Loop::count_by(const ir::Block& test) const {
  const Value* branch = test.terminator();
  if (!branch->is(Op::kBranch) || !branch->args[0]->is(Op::kCompare)) return std::nullopt;
  const bool stays_if_true = contains(*test.successors[0]);
  if (stays_if_true == contains(*test.successors[1])) return std::nullopt;

  const Value& comparison = *branch->args[0];
  Predicate predicate = stays_if_true ? comparison.predicate : negated(comparison.predicate);
  if (predicate >= Predicate::kBelow) return std::nullopt;
  Value *counter = comparison.args[0], *limit = comparison.args[1];
  if (is_invariant(counter)) {
    std::swap(counter, limit);
    predicate = mirrored(predicate);
  }
  const auto increment = increment_of(counter);
  if (counter->type != Kind::kInt || !increment || !increment->first->is_const() ||
      !is_invariant(limit))
    return std::nullopt;

  const int64_t step = increment->first->bits * increment->second;
  const bool rises = predicate == Predicate::kLt || predicate == Predicate::kLe;
  const bool falls = predicate == Predicate::kGt || predicate == Predicate::kGe;
  const bool meets = predicate == Predicate::kNe && (step == 1 || step == -1);
  if (!meets && !(rises && step > 0) && !(falls && step < 0)) return std::nullopt;
  return Count{counter->args[0], limit, predicate, step, test.successors[stays_if_true ? 0 : 1]};
}

std::optional<Loop::Count> Loop::count(const ir::Function& function) const {
  for (const ir::Block* block : blocks(function)) {
    if (!always_runs(*block)) continue;
    if (const auto count = count_by(*block)) return count;
  }
  return std::nullopt;
}

LoopEffects::LoopEffects(const ir::Function& function, const Loop& loop) {
  for (const ir::Block* block : loop.blocks(function)) {
    for (const Value* value : block->values) {
      if (value->writes()) writes_.push_back(value);
      if (value->is(Op::kClassId) || value->is(Op::kIsSubtype)) tested_.insert(value->args[0]);
      synchronises_ |= value->is(Op::kAtomic) && value->atomic != ir::Atomic::kAdd;
      synchronises_ |= value->is(Op::kCall) && value->callee->has_effects;
    }
  }
}

bool LoopEffects::lets_move(const Value& load) const {
  if (tested_.contains(load.args[0])) return false;
  if (load.is(Op::kLength)) return true;
  return !synchronises_ &&
         std::ranges::none_of(writes_, [&](const Value* write) { return may_alias(load, *write); });
}

}  // namespace sunda::passes
