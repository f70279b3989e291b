// The LLVM form of IR values that stay within their block. Each gives null if there is no result.
#pragma once
#include "codegen/lowering/array_addresses.h"
#include "codegen/lowering/emitter.h"

namespace sunda::lowering {

llvm::Value* lower_arithmetic(Emitter& b, const ir::Value& value);

/// Loads, stores, atomics, type tests and allocation.
llvm::Value* lower_heap_operation(Emitter& b, ArrayAddresses& addresses, const ir::Value& value);

/// If `object` is new, keeps the item's objects from being reclaimed when it ends, unless they
/// include `holder`.
void note_link(Emitter& b, llvm::Value* holder, llvm::Value* object);

}  // namespace sunda::lowering
