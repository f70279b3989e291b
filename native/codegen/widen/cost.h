#pragma once
#include <llvm/Analysis/TargetTransformInfo.h>

#include "codegen/widen/variants.h"

namespace sunda::codegen::widening {

struct Advice {
  /// The best number of lanes for vector code.
  unsigned width = 1;
  /// Whether that is likely to beat scalar code.
  bool widens = false;
  /// The estimates could be wrong by enough to change the answer.
  bool is_close_call = false;
};

Advice advise(const Variants& variants, const llvm::TargetTransformInfo& target);

}  // namespace sunda::codegen::widening
