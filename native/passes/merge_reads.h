#pragma once
#include "ir/ir.h"

namespace sunda::passes {

/// Replaces a read of a length, or of a field or reference that the kernel never stores, with an
/// earlier one of the same place. Then `rows[i]` is one array to later passes, however often the
/// source spells it out.
///
/// Requires: blocks in reverse postorder, and no load has been hoisted.
void merge_reads(ir::Module& module);

}  // namespace sunda::passes
