#pragma once
#include <set>

#include "ir/ir.h"

namespace sunda::passes {

/// Checks once, before a counted loop, what each iteration would: invariant conditions, and bounds
/// of indices that are linear in the counter. Invariant loads move out too.
///
/// Requires: blocks in reverse postorder, and the front end's resume point before each loop.
/// Ensures:  a hoisted guard may fail where Java would not, as the loop can end early. The JVM then
///           runs the loop, and its position joins `failed`. The guard inside stays, as covered.
/// Leaves:   conditional and data-dependent checks in place.
void hoist_checks(ir::Module& module, const std::set<Position>& failed);

}  // namespace sunda::passes
