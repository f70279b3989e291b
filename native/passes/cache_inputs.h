#pragma once
#include <set>
#include <vector>

#include "ir/ir.h"
#include "program/program.h"

namespace sunda::passes {

/// Copies to scratch memory a short row of the item's own that a loop goes over again and again,
/// such as a point that is compared with many centres. Lanes then gather their rows only once.
///
/// Requires: checks are hoisted, and dead guards are still there.
/// Ensures:  a guard checks that the row fits. If that fails, its position joins `failed`, and the
///           row stays where it is the next time.
std::vector<Scratch> cache_inputs(ir::Module& module, const std::set<Position>& failed);

}  // namespace sunda::passes
