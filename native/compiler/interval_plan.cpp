#include "compiler/interval_plan.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "passes/loops.h"

namespace sunda {
namespace {

using namespace ir;
using Plan = IntervalPlan;

/// Of those that apply to one use, the nearest.
constexpr size_t kMaxConditions = 6;

bool is_tracked(const Value* value) { return value->is_integer() || value->type == Type::kBoolean; }

bool is_computed(const Value& value) {
  return (value.is_arithmetic() || value.is(Op::kPhi)) &&
         std::ranges::all_of(value.args, is_tracked);
}

int cost_of(const Value& value) {
  constexpr int kSlow = 20, kCall = 500;
  if (value.is(Op::kCall)) return kCall;
  return value.is(Op::kMath) || value.is(Op::kDiv) || value.is(Op::kRem) || value.is(Op::kNew)
             ? kSlow
             : 1;
}

/// 0 if the value follows from the roots alone, and 1 if it is the item plus such a value.
std::optional<int> slope_of(const Value& value, int depth = 0) {
  constexpr int kMaxDepth = 8;
  if (!value.is_integer() || depth > kMaxDepth) return std::nullopt;
  if (value.is_const() || value.is(Op::kRoot)) return 0;
  if (value.is(Op::kItem)) return 1;
  if (value.is(Op::kConvert) && value.kind == value.type)
    return slope_of(*value.args[0], depth + 1);
  if (!value.is(Op::kAdd) && !value.is(Op::kSub) && !value.is(Op::kMul)) return std::nullopt;
  const auto a = slope_of(*value.args[0], depth + 1), b = slope_of(*value.args[1], depth + 1);
  if (!a || !b || *a + *b > 1 || (value.is(Op::kSub) && *b != 0) ||
      (value.is(Op::kMul) && *a + *b != 0)) {
    return std::nullopt;
  }
  return *a + *b;
}

/// Whether the index is a counter with a constant step, or that plus an invariant.
bool moves_on(const Value* index, const passes::Loop& loop) {
  while (index->is(Op::kAdd) || index->is(Op::kSub)) {
    const bool is_left_fixed = loop.is_invariant(index->args[0]);
    if (is_left_fixed == loop.is_invariant(index->args[1])) return false;
    index = index->args[is_left_fixed ? 1 : 0];
  }
  const auto increment = loop.increment_of(index);
  return increment && increment->first->is_const() && !increment->first->is_const(0);
}

/// Values are numbered in the order of the blocks, so within a block ids compare as places do.
class Planner {
 public:
  Planner(const Module& module, const Program& program, Plan& plan)
      : module_(module),
        program_(program),
        plan_(plan),
        item_(*module.functions[0]),
        graph_(item_.graph()) {}

  void run() {
    find_conditions();
    module_.for_each_value([&](const Value& value) { visit(value); });
    find_loops();
    for (size_t next = 0; next < plan_.steps.size(); next++) plan_operands(next);
    sort_steps();
    for (int use = 0; use < std::ssize(program_.arrays); use++)
      plan_.dense.push_back(find_dense(use));
  }

 private:
  /// A condition that holds after the value numbered `after` in `block`, and in all it dominates.
  struct Known {
    const Block* block;
    int after;
    Predicate predicate;
    const Value* other;
  };

  bool is_in_item(const Value& value) const {
    return value.id <= item_.blocks.back()->terminator()->id;
  }

  void learn(const Value& condition, bool holds, const Block& block, int after) {
    if (!condition.is(Op::kCompare) || !condition.args[0]->is_integer()) return;
    const Predicate predicate = holds ? condition.predicate : negated(condition.predicate);
    known_[condition.args[0]].push_back({&block, after, predicate, condition.args[1]});
    if (predicate >= Predicate::kBelow) return;
    known_[condition.args[1]].push_back({&block, after, mirrored(predicate), condition.args[0]});
  }

  void find_conditions() {
    for (const Block* block : item_.blocks) {
      if (block->predecessors.size() == 1) {
        const Block& from = *block->predecessors[0];
        if (from.terminator()->is(Op::kBranch))
          learn(*from.terminator()->args[0], from.successors[0] == block, *block, -1);
      }
      for (const Value* value : block->values) {
        if (value->is(Op::kGuard)) learn(*value->args[0], true, *block, value->id);
      }
    }
  }

  int slot_of(const Value* value) {
    const auto [entry, is_new] = slots_.try_emplace(value, plan_.steps.size());
    if (is_new) plan_.steps.push_back({value});
    return entry->second;
  }

  Plan::Operand operand(const Value* value, const Value& user) {
    Plan::Operand operand{slot_of(value)};
    if (value->is_const()) return operand;
    for (const Known& known : known_[value] | std::views::reverse) {
      if (operand.conditions.size() == kMaxConditions) break;
      if (known.after < user.id && graph_.dominates(known.block->id, user.block->id)) {
        operand.conditions.push_back({known.predicate, slot_of(known.other)});
      }
    }
    return operand;
  }

  void visit(const Value& value) {
    if (value.exit != nullptr) plan_.exits.push_back(&value);
    const bool on_root = value.is_element_access() && value.args[0]->is(Op::kRoot);
    if (!is_in_item(value)) {
      if (on_root) plan_.accesses.push_back({&value});
    } else if (on_root) {
      plan_.accesses.push_back({&value, operand(value.args[1], value)});
    } else if (value.is_element_access()) {
      slot_of(value.args[1]);
    } else if (value.is(Op::kLoadScratch) || value.is(Op::kStoreScratch)) {
      slot_of(value.args[0]);
    } else if (value.is(Op::kGuard) && value.covers == nullptr) {
      plan_.guards.push_back({&value, slot_of(value.args[0])});
    } else if ((value.is(Op::kDiv) || value.is(Op::kRem)) && value.is_integer()) {
      slot_of(&value);
    }
  }

  void find_loops() {
    std::vector<int> index_of(item_.blocks.size(), -1);
    const auto index = [&](int header) { return header == Graph::kNone ? -1 : index_of[header]; };
    for (Block* block : item_.blocks) {
      if (graph_.is_header(block->id)) {
        index_of[block->id] = static_cast<int>(plan_.loops.size());
        Plan::Loop& loop =
            plan_.loops.emplace_back(Plan::Loop{.parent = index(graph_.parent_loop(block->id))});
        if (const auto count = passes::Loop(graph_, *block).count(item_)) {
          loop.first = slot_of(count->first);
          loop.limit = slot_of(count->limit);
          loop.step = count->step;
          loop.predicate = count->predicate;
        }
      }
      const int loop = index(graph_.loop_of(block->id));
      for (const Value* value : block->values) {
        (loop < 0 ? plan_.size_outside_loops : plan_.loops[loop].size) += cost_of(*value);
        if (loop < 0) continue;
        if (value->is(Op::kPoll)) plan_.loops[loop].poll = value;
        if (value->is_covered && value->args[0]->predicate == Predicate::kBelow) {
          const passes::Loop around(graph_, *item_.blocks[graph_.loop_of(block->id)]);
          plan_.loops[loop].sweeps_array |= moves_on(value->args[0]->args[0], around);
        }
      }
    }
    for (const Plan::Loop& loop : plan_.loops) {
      if (loop.parent >= 0) plan_.loops[loop.parent].sweeps_array = false;
    }
  }

  void plan_operands(size_t slot) {
    const Value& value = *plan_.steps[slot].value;
    if (!is_computed(value)) return;
    std::vector<Plan::Operand> operands;
    operands.reserve(value.args.size());
    for (size_t k = 0; k < value.args.size(); k++) {
      operands.push_back(operand(
          value.args[k], value.is(Op::kPhi) ? *value.block->predecessors[k]->terminator() : value));
    }
    plan_.steps[slot].operands = std::move(operands);
  }

  void sort_steps() {
    std::vector<const Value*> by_old_slot;
    for (const Plan::Step& step : plan_.steps) by_old_slot.push_back(step.value);
    std::ranges::sort(plan_.steps, {}, [](const Plan::Step& step) {
      return std::pair(!step.value->is_floating(), step.value->id);
    });
    for (int slot = 0; slot < std::ssize(plan_.steps); slot++)
      slots_[plan_.steps[slot].value] = slot;
    const auto update = [&](int& slot) { slot = slot < 0 ? slot : slots_[by_old_slot[slot]]; };
    const auto update_operand = [&](Plan::Operand& operand) {
      update(operand.slot);
      for (Plan::Condition& condition : operand.conditions) update(condition.other);
    };
    for (Plan::Step& step : plan_.steps) std::ranges::for_each(step.operands, update_operand);
    for (Plan::Guard& guard : plan_.guards) update(guard.condition);
    for (Plan::Access& access : plan_.accesses) {
      if (access.index) update_operand(*access.index);
    }
    for (Plan::Loop& loop : plan_.loops) {
      update(loop.first);
      update(loop.limit);
    }
  }

  bool precedes_every_return(const Value& store) const {
    return std::ranges::all_of(item_.blocks, [&](const Block* block) {
      return !block->terminator()->is(Op::kReturn) || graph_.dominates(store.block->id, block->id);
    });
  }

  /// By id: whether a path leads from one of these values' blocks to that block.
  std::vector<bool> blocks_after(const std::vector<const Value*>& values) const {
    std::vector<bool> reached(item_.blocks.size());
    for (const Value* value : values) {
      for (const Block* next : value->block->successors) reached[next->id] = true;
    }
    // The values are in no loop, so a back edge leads to nothing new.
    for (const Block* block : item_.blocks) {
      for (const Block* next : block->successors)
        reached[next->id] = reached[next->id] || reached[block->id];
    }
    return reached;
  }

  Plan::DenseStores find_dense(int use) const {
    Plan::DenseStores dense;
    for (const auto& [value, index] : plan_.accesses) {
      if (value->bits != use || !value->writes()) continue;
      if (!index || !value->is(Op::kStoreElement) || value->kind == Kind::kRef ||
          program_.layout.elements[static_cast<int>(value->kind)].written ||
          graph_.loop_of(value->block->id) != Graph::kNone || slope_of(*value->args[1]) != 1) {
        return {};
      }
      dense.stores.push_back(value);
    }
    if (std::ranges::none_of(dense.stores,
                             [&](const Value* store) { return precedes_every_return(*store); }))
      return {};
    const std::vector<bool> later = blocks_after(dense.stores);
    std::ranges::copy_if(
        plan_.exits, std::back_inserter(dense.later_exits), [&](const Value* exit) {
          const auto precedes = [&](const Value* store) {
            return store->block == exit->block && store->id < exit->id;
          };
          return is_in_item(*exit) &&
                 (later[exit->block->id] || std::ranges::any_of(dense.stores, precedes));
        });
    return dense;
  }

  const Module& module_;
  const Program& program_;
  Plan& plan_;
  const Function& item_;
  const Graph graph_;
  std::unordered_map<const Value*, std::vector<Known>> known_;
  std::unordered_map<const Value*, int> slots_;
};

}  // namespace

IntervalPlan::IntervalPlan(const ir::Module& module, const Program& program) {
  Planner(module, program, *this).run();
}

}  // namespace sunda
