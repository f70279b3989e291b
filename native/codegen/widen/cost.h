// Estimates which number of lanes runs a kernel fastest.
#pragma once
#include <llvm/Analysis/TargetTransformInfo.h>

#include "codegen/widen/variants.h"

namespace sunda::codegen::widening {

/// A power of two up to `kMaxLanes`; 1 if scalar code is likely to be faster.
unsigned choose_width(const Variants& variants, const llvm::TargetTransformInfo& target);

}  // namespace sunda::codegen::widening
