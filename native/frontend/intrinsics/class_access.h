#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// As `call_intrinsic`, for the reflection that collections use: on a `Class` that is known while
/// compiling, it needs no JVM.
bool call_on_class(Path& path, const Method& method);

/// The array of all the constants of an enum, which must not be written. Null if there is none.
Value* enum_constants(Path& path, const Class& klass);

}  // namespace sunda::frontend
