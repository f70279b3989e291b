#include "passes/simplify.h"

#include <algorithm>
#include <unordered_map>

#include "ir/builder.h"

namespace sunda::passes {
namespace {

using ir::Block;
using ir::Op;
using ir::Value;

void find_functions(ir::Module& module) {
  module.functions.resize(1);
  for (size_t next = 0; next < module.functions.size(); next++) {
    for (const Block* block : module.functions[next]->blocks) {
      for (const Value* value : block->values) {
        if (value->is(Op::kCall) && std::ranges::count(module.functions, value->callee) == 0) {
          module.functions.push_back(value->callee);
        }
      }
    }
  }
}

void remove_redundant_phis(ir::Function& function) {
  std::unordered_map<Value*, Value*> replacements;
  const auto resolve = [&](Value*& value) {
    for (auto found = replacements.find(value); found != replacements.end();
         found = replacements.find(value)) {
      value = found->second;
    }
  };
  const auto is_redundant = [&](Value* phi) {
    if (!phi->is(Op::kPhi)) return false;
    std::ranges::for_each(phi->args, resolve);
    Value* first = phi->args[0];
    if (!std::ranges::all_of(phi->args, [&](Value* arg) { return arg == first || arg == phi; }))
      return false;
    replacements[phi] = first;
    return true;
  };
  for (size_t removed = 1; removed != 0;) {
    removed = 0;
    for (Block* block : function.blocks) removed += std::erase_if(block->values, is_redundant);
  }
  for (Block* block : function.blocks) {
    for (Value* value : block->values) value->for_each_use(resolve);
  }
}

void make_guard(ir::Module& module, ir::Function& function, Block* block) {
  const auto only_exits = [](const Block* next) { return next->values[0]->is(Op::kExit); };
  Value* branch = block->terminator();
  if (!branch->is(Op::kBranch) || std::ranges::none_of(block->successors, only_exits)) return;
  const bool exits_if_true = only_exits(block->successors[0]);
  const auto exit = block->successors.begin() + (exits_if_true ? 0 : 1);
  if ((*exit)->predecessors.size() != 1) return;
  const ir::Builder builder(module, function, block);
  Value* passes = exits_if_true ? builder.negate(branch->args[0]) : branch->args[0];
  builder.add(Op::kGuard, Kind::kVoid, {passes})->exit = (*exit)->values[0]->exit;
  block->successors.erase(exit);
  branch->op = Op::kJump;
  branch->args.clear();
}

/// False if the block's successor cannot be part of it.
bool absorb_successor(Block* block) {
  if (!block->terminator()->is(Op::kJump)) return false;
  Block* next = block->successors[0];
  if (next->predecessors.size() != 1) return false;
  block->values.pop_back();
  for (Value* value : std::exchange(next->values, {}))
    block->values.emplace_back(value)->block = block;
  block->successors = std::exchange(next->successors, {});
  for (Block* later : block->successors) std::ranges::replace(later->predecessors, next, block);
  return true;
}

/// Also drops the blocks that nothing reaches.
void sort_blocks(ir::Function& function) {
  const Graph graph = function.graph();
  std::vector<Block*> sorted;
  for (const int id : graph.order()) sorted.push_back(function.blocks[id]);
  for (int id = 0; id < std::ssize(sorted); id++) sorted[id]->id = id;
  function.blocks = std::move(sorted);
}

}  // namespace

void simplify(ir::Module& module) {
  find_functions(module);
  for (ir::Function* function : module.functions) {
    remove_redundant_phis(*function);
    for (Block* block : function->blocks) make_guard(module, *function, block);
    sort_blocks(*function);
    for (Block* block : function->blocks) {
      while (!block->values.empty() && absorb_successor(block)) {
      }
    }
    sort_blocks(*function);
  }
}

void remove_dead_code(ir::Module& module) {
  std::vector<bool> live(module.value_count);
  std::vector<Value*> work;
  const auto mark = [&](Value* value) {
    if (!live[value->id]) work.push_back(value);
    live[value->id] = true;
  };
  module.for_each_value([&](Value& value) {
    if (value.has_effect() && !(value.is(Op::kGuard) && value.args[0]->is_const(1))) mark(&value);
  });
  while (!work.empty()) {
    Value* value = work.back();
    work.pop_back();
    value->for_each_use(mark);
  }
  for (const ir::Function* function : module.functions) {
    for (Block* block : function->blocks) {
      std::erase_if(block->values, [&](const Value* value) { return !live[value->id]; });
    }
  }
}

void remove_needless_spin_checks(ir::Module& module) {
  const ir::Function& item = *module.functions[0];
  const Graph graph = item.graph();
  for (ir::Block* block : item.blocks) {
    if (graph.loop_of(block->id) != Graph::kNone) continue;
    std::erase_if(block->values, [](const Value* value) {
      return value->is(Op::kGuard) && value->args[0]->is(Op::kMaySpin);
    });
  }
}

}  // namespace sunda::passes
