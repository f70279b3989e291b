#include "passes/commutativity.h"

#include <algorithm>

namespace sunda::passes {
namespace {

using ir::Op;
using ir::Value;

template <class Matches>
std::vector<const Value*> users_of(const ir::Module& module, Matches matches) {
  std::vector<const Value*> users;
  module.for_each_value([&](const Value& value) {
    if (std::ranges::any_of(value.args, matches)) users.push_back(&value);
  });
  return users;
}

bool commutes(const Value& value) {
  if (value.is(Op::kMin) || value.is(Op::kMax)) return true;
  const bool is_bitwise = value.op >= Op::kAnd && value.op <= Op::kXor;
  return value.is_integer() && (value.is(Op::kAdd) || value.is(Op::kMul) || is_bitwise);
}

/// The block before this one, if there is only one.
const ir::Block* only_predecessor(const ir::Block* block) {
  return block->predecessors.size() == 1 ? block->predecessors[0] : nullptr;
}

/// Whether a carried flag alone chooses between the phi's two operands. The operator's own
/// condition must not pass for that: `b < 0 ? b : min(a, b)` keeps the last negative value.
bool is_chosen_by_flag(const Value& phi) {
  const ir::Block* fork = only_predecessor(phi.block->predecessors[0]);
  if (fork == nullptr || fork != only_predecessor(phi.block->predecessors[1])) return false;
  const Value* branch = fork->terminator();
  if (!branch->is(Op::kBranch) || !branch->args[0]->is(Op::kCompare)) return false;
  const std::vector<Value*>& compared = branch->args[0]->args;
  return compared[0]->is(Op::kCarried) && compared[1]->is_const(0);
}

bool folds_commutatively(const ir::Module& module, int64_t number) {
  const auto is_carried = [&](const Value* v) { return v->is(Op::kCarried) && v->bits == number; };
  std::vector<const Value*> users = users_of(module, is_carried);
  std::erase_if(users,
                [](const Value* user) { return user->is(Op::kPhi) || user->is(Op::kReturn); });
  if (users.size() != 1 || !commutes(*users[0])) return false;

  // The other operand must be the item's value itself: `a | (b & mask)` does not commute.
  const Value* step = users[0];
  const Value* operand = step->args[is_carried(step->args[0]) ? 1 : 0];
  return std::ranges::all_of(
      users_of(module, [&](const Value* v) { return v == step; }), [&](const Value* phi) {
        return phi->is(Op::kPhi) && phi->args.size() == 2 &&
               std::ranges::count(phi->args, operand) == 1 && is_chosen_by_flag(*phi);
      });
}

}  // namespace

bool fold_commutes(const ir::Module& module, std::span<const Field* const> carried) {
  for (int64_t k = 0; k < std::ssize(carried); k++) {
    if (carried[k]->kind != Kind::kBoolean && !folds_commutatively(module, k)) return false;
  }
  return true;
}

}  // namespace sunda::passes
