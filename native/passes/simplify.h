#pragma once
#include "ir/ir.h"

namespace sunda::passes {

/// Finds the functions that the item's calls reach, and in each removes redundant phis, turns
/// branches to exits into guards, and joins blocks that always follow each other.
void simplify(ir::Module& module);

/// Removes values that nothing with an effect depends on, and guards that cannot fail.
void remove_dead_code(ir::Module& module);

/// Lets atomics and volatile reads pass freely where no loop can repeat them.
void remove_needless_spin_checks(ir::Module& module);

}  // namespace sunda::passes
