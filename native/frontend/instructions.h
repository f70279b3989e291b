#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// Runs the path's current instruction, which is not a jump or a return.
void execute(Path& path);

}  // namespace sunda::frontend
