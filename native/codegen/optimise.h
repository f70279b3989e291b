// LLVM's passes, in the few orders that kernels need. They are fewer than those of -O2, because
// the compiler has done the inlining and a stream is waiting.
#pragma once

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace sunda::codegen {

/// Inlines what is marked `alwaysinline`, and simplifies. Loops keep their shape and the width of
/// their counters, as widening prefers.
void simplify(llvm::Module& module, llvm::TargetMachine& machine);

/// For a simplified module that has gained variables and invariants.
void tidy_up(llvm::Module& module, llvm::TargetMachine& machine);

/// Each of these takes a simplified module, and readies it for the back end.
void finish_scalar(llvm::Module& module, llvm::TargetMachine& machine);
void finish_widened(llvm::Module& module, llvm::TargetMachine& machine);
void finish_for_gpu(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace sunda::codegen
