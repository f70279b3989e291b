#pragma once
#include <set>
#include <vector>

#include "ir/ir.h"
#include "program/program.h"

namespace sunda::passes {

/// Moves the item's working arrays from the pool to scratch memory. There they cost no allocation,
/// and the same element of neighbouring lanes is adjacent.
///
/// Requires: dead guards are gone, as an array that an exit saves must stay in the pool.
/// Ensures:  an array of variable length has a guard on its room. If that fails, its position joins
///           `failed`. The next time it gets more room, and the time after it stays in the pool.
void move_arrays_to_scratch(ir::Module& module, const std::set<Position>& failed,
                            std::vector<Scratch>& areas);

}  // namespace sunda::passes
