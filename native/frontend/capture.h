#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// Describes how the JVM takes over from the path's present state: by running the item again if it
/// has had no effect, or else from its frames.
ir::Exit& capture(const Path& path, const DeadEnd& why);

/// The present values of the lane's carried fields; none in a callee.
std::vector<Value*> carried_values(const Unit& unit, const State& state);

}  // namespace sunda::frontend
