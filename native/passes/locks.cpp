#include "passes/locks.h"

#include <algorithm>

#include "passes/followers.h"

namespace sunda::passes {
namespace {

using ir::Atomic;
using ir::Op;
using ir::Value;

/// A variable amount is taken to be positive.
int sign_of(const Value& value) {
  return value.is(Op::kNeg) || (value.is_const() && value.bits < 0) ? -1 : 1;
}

/// The sign of the amount that a write adds to its location, or else 0.
int step_of(const Value& write) {
  const Value* operand = write.args.back();
  if (write.atomic == Atomic::kAdd) return sign_of(*operand);
  const bool counts = write.atomic == Atomic::kCompareExchange &&
                      (operand->is(Op::kAdd) || operand->is(Op::kSub)) &&
                      operand->args[0] == write.args[2];
  if (!counts) return 0;
  return operand->is(Op::kAdd) ? sign_of(*operand->args[1]) : -sign_of(*operand->args[1]);
}

bool may_share_a_location(const Value& a, const Value& b) {
  const Value &one = *a.args[0], &other = *b.args[0];
  const bool are_apart =
      &one != &other && one.op == other.op &&
      (one.is(Op::kRoot) || (one.is(Op::kLoadField) && one.field != other.field));
  return a.field == b.field && a.kind == b.kind && !are_apart;
}

/// Whether `second` looks made to put back what `first` found.
bool undoes(const Value& second, const Value& first) {
  if (&first == &second || !may_share_a_location(first, second)) return false;
  if (step_of(first) != 0) return step_of(second) == -step_of(first);
  const Value *taken = first.args.back(), *freed = second.args.back();
  return taken != freed && (taken->is_floating() || freed->is_floating());
}

bool takes_lock(const ir::Module& module, const Value& taking,
                const std::vector<const Value*>& writes) {
  const auto frees = [&](const Value* other) { return undoes(*other, taking); };
  if (std::ranges::none_of(writes, frees)) return false;
  const std::vector<bool> held =
      followers_of(module, [&](const Value& value) { return &value == &taking; });
  const std::vector<bool> after_use = followers_of(
      module, [&](const Value& value) { return held[value.id] && value.is_shared_plain(); });
  return std::ranges::any_of(
      writes, [&](const Value* other) { return after_use[other->id] && frees(other); });
}

}  // namespace

std::set<Position> find_locks(const ir::Module& module) {
  std::vector<const Value*> writes;
  std::set<const Value*> consulted;
  module.for_each_value([&](const Value& value) {
    if (value.is_shared_atomic() && value.writes()) writes.push_back(&value);
    for (const Value* arg : value.args) {
      if (arg->is(Op::kAtomic)) consulted.insert(arg);
    }
  });
  std::set<Position> locks;
  for (const Value* write : writes) {
    if (consulted.contains(write) && takes_lock(module, *write, writes))
      locks.insert(module.atomic_callers.at(write));
  }
  return locks;
}

}  // namespace sunda::passes
