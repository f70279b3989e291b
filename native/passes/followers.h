#pragma once
#include <functional>
#include <vector>

#include "ir/ir.h"

namespace sunda::passes {

/// By id, whether one item may reach a value after one that `is_first`. Within real calls, any
/// order is taken to be possible.
std::vector<bool> followers_of(const ir::Module& module,
                               const std::function<bool(const ir::Value&)>& is_first);

}  // namespace sunda::passes
