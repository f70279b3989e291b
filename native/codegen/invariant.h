#pragma once
#include <llvm/IR/Instructions.h>

namespace sunda::codegen {

/// Says that nothing changes the loaded place while the kernel runs.
inline llvm::LoadInst* mark_invariant(llvm::LoadInst* load) {
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(load->getContext(), {}));
  return load;
}

}  // namespace sunda::codegen
