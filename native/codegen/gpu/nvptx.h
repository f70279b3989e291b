// What the GPU needs beyond the optimisations that all targets share.
#pragma once
#include <cstddef>
#include <string>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace sunda::codegen {

/// Address spaces.
inline constexpr unsigned kGlobalSpace = 1, kConstantSpace = 4;

/// Makes `kernel` an entry that takes the `bytes` behind its pointer by value, in constant memory.
void make_gpu_entry(llvm::Function& kernel, size_t bytes);

/// Lets a kernel's threads have about so many registers, at the cost of fewer warps at once.
void ask_for_registers(llvm::Function& function, size_t registers);

/// Rewrites what the NVPTX back end cannot select, or selects badly. It comes after optimisation.
///
/// Requires: an address that is made from an integer is in global memory.
void legalise_for_gpu(llvm::Module& module);

/// NVIDIA's assembler, in CUDA 13.0 at least, gets negated integers wrong. It takes `-abs(x) >
/// -100` and `abs(x) < 0` to be false for every x, and loses the sign in `max(max(a, -b), c)`.
/// LLVM's back end makes negations of its own, so the text is the only place to be rid of them all.
std::string hide_integer_negations(const std::string& ptx);

}  // namespace sunda::codegen
