#pragma once
#include <set>

#include "ir/ir.h"

namespace sunda::passes {

/// Where an item takes a lock that is built from atomics: it changes one, uses other data, and
/// changes it back. Such a lock is as free after a round as before it, so validating the commit
/// would miss another thread that held it meanwhile.
///
/// Requires: the module is simplified.
std::set<Position> find_locks(const ir::Module& module);

}  // namespace sunda::passes
