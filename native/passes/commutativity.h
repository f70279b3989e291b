#pragma once
#include <span>

#include "ir/ir.h"

namespace sunda::passes {

/// Whether the order of the items cannot matter to the carried values: each is a flag, or is folded
/// as `value = present ? value OP x : x` with an OP that commutes exactly.
bool fold_commutes(const ir::Module& module, std::span<const Field* const> carried);

}  // namespace sunda::passes
