// A GPU has no instruction for an exact division or square root. Its assembler refines an estimate,
// and branches to a subroutine for extreme operands, which keeps one operation from overlapping the
// next. Here the test is a value instead, so that many operations can share one branch.
#pragma once
#include <llvm/IR/IRBuilder.h>

namespace sunda::codegen {

struct QuickResult {
  llvm::Value* value;
  /// If all hold, `value` is correctly rounded. Zeroes, infinities, NaNs and extremes fail.
  llvm::SmallVector<llvm::Value*, 3> checks;
};

bool has_quick_form(const llvm::Instruction& operation);

/// Requires: `has_quick_form(operation)`, and the target is NVPTX.
QuickResult build_quick_form(llvm::IRBuilder<>& builder, llvm::Instruction& operation);

}  // namespace sunda::codegen
