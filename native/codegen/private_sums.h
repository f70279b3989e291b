#pragma once
// Cores that add to the same counters spend their time passing cache lines between them. Where
// nothing in a kernel can see the counters, each group keeps its sums in a small table instead, and
// adds them when they lose their slot or the kernel ends.

#include <llvm/IR/Instructions.h>

namespace sunda::codegen {

/// Requires: the result is unused, nothing else in the kernel reads or writes its place, and that
///           outlives the launch.
void allow_private_sum(llvm::AtomicRMWInst& addition);

/// For finished host code. Additions in real calls stay as they are.
void keep_sums_private(llvm::Function& kernel);

}  // namespace sunda::codegen
