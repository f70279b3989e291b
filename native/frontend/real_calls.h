// Methods that are compiled as functions of their own.
#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// Calls exactly this method on the top of the stack, and compiles it if that is its first call.
void really_call(Path& path, const Method& method);

/// The operands of such a function's `kReturn`, for the result on top of the stack.
std::vector<Value*> results_of_callee(Path& path);

}  // namespace sunda::frontend
