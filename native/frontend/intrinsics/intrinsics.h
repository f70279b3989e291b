#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// Replaces the operands of a call with its result, if the method has no bytecode that suits a
/// kernel. False, having done nothing, for any other.
bool call_intrinsic(Path& path, const Method& method);

}  // namespace sunda::frontend
