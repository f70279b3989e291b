#pragma once
#include <llvm/IR/PassManager.h>

namespace sunda::codegen {

/// Readies innermost loops for unrolling on a GPU, where LLVM's own costs hold it back. Addresses
/// that advance evenly become pointers that do. Then iterations overlap (see overlap.h), or else
/// a short loop is marked with a count.
struct GpuLoopsPass : llvm::PassInfoMixin<GpuLoopsPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

}  // namespace sunda::codegen
