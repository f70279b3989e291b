// Widens branches, loops and phis, following a function's schedule.
#pragma once
#include "codegen/widen/blocks.h"

namespace sunda::codegen::widening {

/// Fills the empty wide function of `variant`.
void widen_function(const Variant& variant, const WideFunctions& functions,
                    const llvm::TargetTransformInfo& target, unsigned width);

}  // namespace sunda::codegen::widening
