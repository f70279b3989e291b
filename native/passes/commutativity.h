#pragma once
#include <span>

#include "ir/ir.h"

namespace sunda::passes {

/// Whether the order of the items cannot matter to the carried values: each is a flag, or is folded
/// with an OP that commutes exactly, as `value = present ? value OP x : x` or as
/// `value = (present ? value : identity) OP x`.
bool fold_commutes(ir::Module& module, std::span<const Field* const> carried);

}  // namespace sunda::passes
