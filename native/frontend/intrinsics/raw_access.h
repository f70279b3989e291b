#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// As `call_intrinsic`, for the accesses of the JDK's `Unsafe` and of `VarHandle` whose field or
/// array is known. The atomic classes and parts of `String` are built on these.
bool call_raw_access(Path& path, const Method& method);

}  // namespace sunda::frontend
