#include "passes/commutativity.h"

#include <algorithm>
#include <map>
#include <set>

namespace sunda::passes {
namespace {

using ir::Op;
using ir::Value;

bool is_commutative(const Value& value) {
  if (value.is(Op::kMin) || value.is(Op::kMax)) return true;
  const bool is_bitwise = value.op >= Op::kAnd && value.op <= Op::kXor;
  return value.is_integer() && (value.is(Op::kAdd) || value.is(Op::kMul) || is_bitwise);
}

/// The block before this one, if there is only one.
const ir::Block* only_predecessor(const ir::Block* block) {
  return block->predecessors.size() == 1 ? block->predecessors[0] : nullptr;
}

/// As the item finds it, or as it is after values that `flatMap` has passed on.
bool is_flag(const Value& value) {
  return value.is(Op::kCarried) ||
         (value.is(Op::kPhi) && std::ranges::count(value.args, Op::kCarried, &Value::op) != 0);
}

/// Whether a carried flag alone chooses between the phi's two operands. The operator's own
/// condition must not pass for that: `b < 0 ? b : min(a, b)` keeps the last negative value.
bool is_chosen_by_flag(const Value& phi) {
  const ir::Block* fork = only_predecessor(phi.block->predecessors[0]);
  if (fork == nullptr || fork != only_predecessor(phi.block->predecessors[1])) return false;
  const Value* branch = fork->terminator();
  if (!branch->is(Op::kBranch) || !branch->args[0]->is(Op::kCompare)) return false;
  const std::vector<Value*>& compared = branch->args[0]->args;
  return is_flag(*compared[0]) && compared[1]->is_const(0);
}

/// Follows one carried value through the item, and makes sure that only the fold looks at it.
class Fold {
 public:
  Fold(const ir::Module& module, const Value* carried) : running_{carried} {
    module.for_each_value([&](const Value& value) {
      for (const Value* arg : value.args) users_[arg].push_back(&value);
    });
    for (const ir::Block* block : module.functions[0]->blocks) {
      if (block->terminator()->is(Op::kReturn))
        results_.push_back(block->terminator()->args[carried->bits]);
    }
    for (std::vector<const Value*> unvisited = {carried}; !unvisited.empty();) {
      const Value* value = unvisited.back();
      unvisited.pop_back();
      for (const Value* user : users_[value]) {
        if (!user->is(Op::kReturn) && running_.insert(user).second) unvisited.push_back(user);
      }
    }
  }

  bool commutes() {
    std::set<Op> operators;
    for (const Value* value : running_) {
      if (is_step(*value)) {
        operators.insert(value->op);
      } else if (!value->is(Op::kCarried) && !passes_on(*value) && !starts(*value)) {
        return false;
      }
    }
    return operators.size() == 1 && count_running(results_) == std::ssize(results_);
  }

 private:
  int64_t count_running(const std::vector<Value*>& values) const {
    return std::ranges::count_if(values,
                                 [&](const Value* value) { return running_.contains(value); });
  }

  bool is_step(const Value& value) const {
    return is_commutative(value) && count_running(value.args) == 1;
  }

  bool passes_on(const Value& phi) const {
    return phi.is(Op::kPhi) && count_running(phi.args) == std::ssize(phi.args);
  }

  /// Whether the phi gives an empty lane its first value, or the identity.
  bool starts(const Value& phi) {
    if (!phi.is(Op::kPhi) || phi.args.size() != 2 || !is_chosen_by_flag(phi)) return false;
    const bool runs_first = running_.contains(phi.args[0]);
    const Value *running = phi.args[runs_first ? 0 : 1], *start = phi.args[runs_first ? 1 : 0];
    // The other operand must be the item's value itself: `a | (b & mask)` does not commute.
    if (is_step(*running) && std::ranges::count(running->args, start) == 1) {
      return running->args[running->args[0] == start ? 1 : 0]->block != running->block;
    }
    const auto folds = [&](const Value* user) { return is_step(*user); };
    return start->is(Op::kRoot) && std::ranges::all_of(users_[&phi], folds);
  }

  std::map<const Value*, std::vector<const Value*>> users_;
  std::vector<Value*> results_;
  /// All that depends on the carried value.
  std::set<const Value*> running_;
};

}  // namespace

bool fold_commutes(ir::Module& module, std::span<const Field* const> carried) {
  for (int64_t k = 0; k < std::ssize(carried); k++) {
    if (carried[k]->kind == Kind::kBoolean) continue;
    const Value* value = module.floating(Op::kCarried, stack_kind(carried[k]->kind), k);
    if (!Fold(module, value).commutes()) return false;
  }
  return true;
}

}  // namespace sunda::passes
