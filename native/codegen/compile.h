#pragma once
#include <functional>
#include <optional>
#include <string>

#include "codegen/dump.h"
#include "codegen/kernel.h"

namespace llvm {
class Module;
}

namespace sunda::codegen {

struct MachineCode {
  std::string bytes;  ///< PTX, or an object file.
  int lanes = 1;
  bool shares_loops = false, is_close_call = false;
};

/// Fills an empty module, which has its triple and data layout, with code for one lane.
using Lowering = std::function<void(llvm::Module&)>;

/// Takes a kernel through LLVM, or from the disk cache. Its argument is an `abi::Launch` and
/// `inputs` words. Gives nothing if `Form::kByIteration` is asked for and no loop can be shared.
/// Thread-safe. Throws Refusal, also where LLVM itself gives up.
std::optional<MachineCode> compile(const Lowering& lowering, const Target& target, size_t inputs,
                                   const Dump& dump = {});

}  // namespace sunda::codegen
