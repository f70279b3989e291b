#include "ir/ir.h"

namespace sunda::ir {

Graph Function::graph() const {
  std::vector<std::vector<int>> successors(blocks.size());
  for (const Block* block : blocks) {
    for (const Block* next : block->successors) successors[block->id].push_back(next->id);
  }
  return Graph(successors);
}

Value* Module::make(Op op, Type type, std::vector<Value*> args) {
  return &value_storage.emplace_back(
      Value{.op = op, .type = type, .id = value_count++, .args = std::move(args)});
}

Value* Module::floating(Op op, Type type, int64_t bits, const Class* klass) {
  Value*& value = floating_values[{op, type, bits, klass}];
  if (value == nullptr) {
    value = make(op, type);
    value->bits = bits;
    value->klass = klass;
  }
  return value;
}

Block* Module::add_block(Function& function) {
  Block& block = block_storage.emplace_back();
  block.id = static_cast<int>(function.blocks.size());
  function.blocks.push_back(&block);
  return &block;
}

}  // namespace sunda::ir
