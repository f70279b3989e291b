#pragma once
#include "codegen/kernel.h"

namespace llvm {
class Module;
}

namespace sunda {

/// Fills `module`, which has its triple and data layout, with the program as code for one lane.
///
/// It defines `sunda_item` and the other hooks that device_code/kernel.cpp declares, and calls
/// that file's helpers and the `sunda_math_*` functions, which the caller links in.
void lower(const Program& program, const Kernel& kernel, llvm::Module& module);

}  // namespace sunda
