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
          const std::set<const Field*>& written)
      : function_(function),
        graph_(graph),
        loop_(graph, header),
        before_(module, function, &loop_.preheader()),
        written_(written) {
    for (int id = header.id; id <= header.predecessors[1]->id; id++) {
      if (loop_.always_runs(*function.blocks[id])) spine_.push_back(function.blocks[id]);
    }
  }

  void run(const std::set<Position>& failed) {
    ir::Exit* exit = resume_point();
    move_invariants();
    if (exit == nullptr || failed.contains(exit->point.position)) return;
    const auto count = loop_.count(function_);
    if (count) measure(*count);
    for (const Block* block : spine_) {
      const bool is_counted = count && graph_.dominates(count->body->id, block->id);
      for (Value* guard : block->values) {
        if (!guard->is(Op::kGuard) || guard->exit == nullptr || guard->args[0]->is_const() ||
            guard->exit->point.reason == ExitReason::kForced || guard->covers != nullptr) {
          continue;
        }
        if (is_counted) {
          hoist_from_body(*guard, *exit);
        } else if (block == spine_[0] && loop_.is_invariant(guard->args[0])) {
          cover(*guard, guard->args[0], *exit);
        }
      }
    }
  }

 private:
  /// `first + stride * iteration`, modulo 2^32.
  struct Linear {
    Value *first, *stride;
  };

  ir::Exit* resume_point() const {
    const auto& values = loop_.preheader().values;
    const Value* last = values.size() < 2 ? nullptr : values[values.size() - 2];
    return last != nullptr && last->is(Op::kGuard) && last->args[0]->is_const(1) ? last->exit
                                                                                 : nullptr;
  }

  /// Only what checks are made of. LLVM moves the rest.
  bool can_move(const Value& value) const {
    if (value.type == Kind::kFloat || value.type == Kind::kDouble) return false;
    const bool may_trap = (value.is(Op::kDiv) || value.is(Op::kRem)) && !value.args[1]->is_const();
    const bool is_pure =
        value.is_arithmetic() ? !may_trap : value.is_speculable && !written_.contains(value.field);
    return is_pure &&
           std::ranges::all_of(value.args, [&](Value* arg) { return loop_.is_invariant(arg); });
  }

  void move_invariants() {
    Block& preheader = loop_.preheader();
    for (Block* block : spine_) {
      std::erase_if(block->values, [&](Value* value) {
        if (!can_move(*value)) return false;
        value->block = &preheader;
        preheader.values.insert(preheader.values.end() - 1, value);
        return true;
      });
    }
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

  /// Null if the condition is of another kind.
  Value* holds_throughout(Value* condition) {
    if (loop_.is_invariant(condition)) return condition;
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

  void hoist_from_body(Value& guard, ir::Exit& exit) {
    Value* holds = holds_throughout(guard.args[0]);
    if (holds != nullptr)
      cover(guard, before_.binary(Op::kOr, both(holds, ends_), is_skipped_), exit);
  }

  void cover(Value& guard, Value* condition, ir::Exit& exit) {
    Value* hoisted = before_.add(Op::kGuard, Kind::kVoid, {condition});
    hoisted->exit = &exit;
    hoisted->covers = &guard;
    guard.is_covered = true;
    guard.exit = nullptr;
  }

  static constexpr int kMaxTerms = 32;

  ir::Function& function_;
  const Graph& graph_;
  const Loop loop_;
  const ir::Builder before_;
  const std::set<const Field*>& written_;
  /// The blocks that every iteration runs.
  std::vector<Block*> spine_;
  Value* is_skipped_ = nullptr;
  Value* last_iteration_ = nullptr;
  /// The counter meets its limit without wrapping round.
  Value* ends_ = nullptr;
  mutable int budget_ = 0;
};

}  // namespace

void hoist_checks(ir::Module& module, const std::set<Position>& failed) {
  std::set<const Field*> written;
  module.for_each_value([&](const Value& value) {
    if (value.writes() && value.field != nullptr && !value.initializes) written.insert(value.field);
  });
  for (ir::Function* function : module.functions) {
    const Graph graph = function->graph();
    // Inner loops first, so that invariants can move on through the outer ones.
    for (Block* block : function->blocks | std::views::reverse) {
      if (graph.is_header(block->id))
        Hoister(module, *function, graph, *block, written).run(failed);
    }
  }
}

void remove_needless_spin_checks(ir::Module& module) {
  const ir::Function& item = *module.functions[0];
  const Graph graph = item.graph();
  for (Block* block : item.blocks) {
    if (graph.loop_of(block->id) != Graph::kNone) continue;
    std::erase_if(block->values, [](const Value* value) {
      return value->is(Op::kGuard) && value->args[0]->is(Op::kMaySpin);
    });
  }
}

}  // namespace sunda::passes
