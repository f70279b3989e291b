// Whole-function vectorisation: turns code for one lane of a group (device_code/group.h) into code
// that runs a whole group on the vector units.
#pragma once
#include <string>

#include "codegen/form.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace sunda::codegen {

struct Widening {
  int lanes = 1;
  std::string declined;  ///< Why there is one lane only; else empty.
  /// The costs leave doubt as to whether one lane or several are faster.
  bool is_close_call = false;
};

/// Widens the kernel of `module`, which should be optimised scalar code that neither LLVM's
/// vectorisers nor its unroller have seen, and in which the functions of group.h are only declared.
///
/// `forced_lanes` is 0 to let the costs of `machine` decide, or else a power of two up to 64.
///
/// With more than one lane, the only one of them that the kernel still calls is
/// `sunda_stack_pointer`. The code then wants cleaning up: SROA, InstCombine,
/// SimplifyCFG, EarlyCSE, LICM, GlobalDCE. With one lane, the module means what it meant before.
Widening widen(llvm::Module& module, llvm::TargetMachine& machine, int forced_lanes = 0,
               Form form = Form::kByItem);

/// Gives idle lanes zeroes in place of poison, once optimising is over. If a whole register of a
/// gather's addresses is undefined, LLVM 19 may pick the result's register for it, and x86 traps.
void zero_idle_lanes(llvm::Module& module);

/// The last step before the back end. Where the machine has no mask registers, it keeps masks in
/// whole lanes from block to block: the back end would pack and unpack them at every edge.
void promote_masks(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace sunda::codegen
