// Widens the straight-line part of a block.
#pragma once
#include "codegen/widen/group_builder.h"
#include "codegen/widen/variants.h"

namespace sunda::codegen::widening {

/// Each variant's wide function. It takes the same arguments, in vectors unless they are uniform,
/// and then the bits of a mask that is not empty. The kernel's takes no mask.
using WideFunctions = llvm::DenseMap<const Variant*, llvm::Function*>;

/// Whether the wide form of `instruction` may run when no lane is active.
bool is_safe_without_lanes(const Shapes& shapes, const llvm::Instruction& instruction);

/// Widens all of `block` but its phis and its terminator.
void widen_block(GroupBuilder& builder, const Variant& variant, const WideFunctions& functions,
                 llvm::BasicBlock& block);

}  // namespace sunda::codegen::widening
