#include "passes/merge_reads.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace sunda::passes {
namespace {

using ir::Op;
using ir::Value;

/// The fields that are stored, and null if any array of references is.
std::set<const Field*> find_stored(const ir::Module& module) {
  std::set<const Field*> stored;
  module.for_each_value([&](const Value& value) {
    if (value.writes() && (value.field != nullptr || value.kind == Kind::kRef))
      stored.insert(value.field);
  });
  return stored;
}

class Merger {
 public:
  Merger(const ir::Function& function, const std::set<const Field*>& stored)
      : function_(function), graph_(function.graph()), stored_(stored) {}

  void run() {
    for (ir::Block* block : function_.blocks) {
      std::erase_if(block->values, [&](Value* value) { return number(value); });
    }
    for (ir::Block* block : function_.blocks) {
      for (Value* value : block->values) {
        value->for_each_use([&](Value*& use) { use = is_read(*use) ? first_like(use) : use; });
      }
    }
  }

 private:
  using Key = std::tuple<Op, ir::Type, Kind, const Field*, std::vector<Value*>>;

  bool is_read(const Value& value) const {
    const bool is_in_arena =
        value.is(Op::kLoadField) || (value.is(Op::kLoadElement) && value.kind == Kind::kRef);
    return value.is(Op::kLength) || (is_in_arena && !stored_.contains(value.field));
  }

  /// Arithmetic is compared, so that indices can be, but it stays: more may be proved of each copy.
  static bool makes_indices(const Value& value) {
    return value.is_integer() && value.op >= Op::kAdd && value.op <= Op::kConvert;
  }

  Value* first_like(Value* value) const {
    const auto found = firsts_.find(value);
    return found == firsts_.end() ? value : found->second;
  }

  /// Returns whether the value is to be replaced.
  bool number(Value* value) {
    if (!is_read(*value) && !makes_indices(*value)) return false;
    std::vector<Value*> operands = value->args;
    for (Value*& operand : operands) operand = first_like(operand);
    std::vector<Value*>& alike =
        seen_[{value->op, value->type, value->kind, value->field, std::move(operands)}];
    // One that dominates this block is among the latest, unless there are too many to search.
    constexpr size_t kMostCandidates = 8;
    for (Value* earlier : alike | std::views::reverse | std::views::take(kMostCandidates)) {
      if (!graph_.dominates(earlier->block->id, value->block->id)) continue;
      firsts_[value] = earlier;
      return is_read(*value);
    }
    alike.push_back(value);
    return false;
  }

  const ir::Function& function_;
  const Graph graph_;
  const std::set<const Field*>& stored_;
  std::map<Key, std::vector<Value*>> seen_;
  std::map<const Value*, Value*> firsts_;
};

}  // namespace

void merge_reads(ir::Module& module) {
  const std::set<const Field*> stored = find_stored(module);
  for (const ir::Function* function : module.functions) Merger(*function, stored).run();
}

}  // namespace sunda::passes
