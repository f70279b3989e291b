#pragma once

namespace llvm {
class Module;
}

namespace sunda::codegen {

/// Adds the device code that `module` needs, starting from the kernel's entry.
///
/// Ensures: only the entry is visible outside, no `frem` is left, and whatever should be inlined
///          is marked `alwaysinline`.
/// Leaves:  the functions of device_code/group.h undefined.
void link_device_code(llvm::Module& module);

}  // namespace sunda::codegen
