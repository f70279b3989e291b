#include "codegen/lowering/array_addresses.h"

#include "codegen/lowering/aliasing.h"
#include "device_code/abi.h"

namespace sunda::lowering {

using namespace llvm;

ArrayAddresses::ArrayAddresses(Emitter& b, const ir::Function& function)
    : b_(b), graph_(function.graph()) {
  for (const ir::Block* block : function.blocks) {
    for (const ir::Value* access : block->values) {
      if (!is_needed_by(*access) || arrays_.contains(access->args[0]->id)) continue;
      Array& array =
          arrays_[access->args[0]->id] = {access->args[0], b_.CreateAlloca(b_.getPtrTy())};
      if (array.value->is_floating()) read(array);
    }
  }
}

void ArrayAddresses::define(const ir::Value& value) {
  if (const auto found = arrays_.find(value.id); found != arrays_.end()) read(found->second);
}

void ArrayAddresses::reload(const ir::Value& safepoint) {
  for (auto& [id, array] : arrays_) {
    // Values are numbered in the order of their blocks.
    if (array.value->is_floating() ||
        (id < safepoint.id && graph_.dominates(array.value->block->id, safepoint.block->id))) {
      read(array);
    }
  }
}

Value* ArrayAddresses::of(const ir::Value& array) {
  return b_.CreateLoad(b_.getPtrTy(), arrays_.at(array.id).address);
}

/// The object may yet prove to be null or no array. The arena has room for that read.
void ArrayAddresses::read(Array& array) {
  Value* address = nullptr;
  if (array.value->is(ir::Op::kRoot)) {
    address = b_.CreateIntToPtr(b_.input(array.value->bits, Input::Part::kData, b_.getInt64Ty()),
                                b_.getPtrTy());
  } else {
    LoadInst* data = b_.CreateLoad(b_.getInt64Ty(),
                                   b_.member(b_[array.value], offsetof(abi::ArrayHeader, data)));
    array.dirty = b_.aliasing.describe_header(b_.CreateLoad(
        b_.getInt64Ty(), b_.member(b_[array.value], offsetof(abi::ArrayHeader, dirty))));
    // As an offset from the arena, LLVM would take all such arrays for parts of one.
    Value* arena = b_.launch_member(offsetof(abi::Launch, arena), b_.getInt64Ty());
    address = b_.CreateIntToPtr(b_.CreateAdd(arena, b_.aliasing.describe_array_address(data)),
                                b_.getPtrTy());
  }
  b_.CreateStore(address, array.address);
}

}  // namespace sunda::lowering
