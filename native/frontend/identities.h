#pragma once
#include "ir/ir.h"

namespace sunda::frontend {

/// Gives one constant to all the removed objects of which the code only asks whether they are null.
/// Numbering the others takes a counter in the lane.
void drop_needless_identities(ir::Module& module);

}  // namespace sunda::frontend
