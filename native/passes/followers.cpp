#include "passes/followers.h"

#include <algorithm>
#include <utility>

namespace sunda::passes {

std::vector<bool> followers_of(const ir::Module& module,
                               const std::function<bool(const ir::Value&)>& is_first) {
  std::vector<const ir::Value*> in_callees;
  for (size_t k = 1; k < module.functions.size(); k++) {
    for (const ir::Block* block : module.functions[k]->blocks)
      in_callees.insert(in_callees.end(), block->values.begin(), block->values.end());
  }
  const bool calls_start =
      std::ranges::any_of(in_callees, [&](const ir::Value* value) { return is_first(*value); });
  bool calls_follow = calls_start;

  const ir::Function& item = *module.functions[0];
  std::vector<bool> follows(module.value_count), entered(item.blocks.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (const ir::Block* block : item.blocks) {
      bool started = entered[block->id];
      for (const ir::Value* value : block->values) {
        follows[value->id] = started;
        calls_follow |= started && value->is(ir::Op::kCall);
        started |= is_first(*value) || (calls_start && value->is(ir::Op::kCall));
      }
      for (const ir::Block* next : block->successors) {
        if (started && !entered[next->id]) grew = entered[next->id] = true;
      }
    }
  }
  for (const ir::Value* value : in_callees) follows[value->id] = calls_follow;
  return follows;
}

}  // namespace sunda::passes
