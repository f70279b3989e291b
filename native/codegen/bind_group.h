// Gives the functions of device_code/group.h their meaning on a target.
#pragma once

namespace llvm {
class Module;
}

namespace sunda::codegen {

/// Says which memory they leave alone, for optimising before they are defined.
void describe_group(llvm::Module& module);

/// These define those that `module` declares, as `alwaysinline`.
void bind_group_to_warp(llvm::Module& module);
void bind_group_to_thread(llvm::Module& module);

}  // namespace sunda::codegen
