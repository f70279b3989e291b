#pragma once
#include <vector>

#include "frontend/path.h"

namespace sunda::frontend {

/// Parses a method into the path, which then stands after the call with the result on its stack.
/// If the path has no frame yet, the method is all of its function, and the path ends in returns.
///
/// Throws DeadEnd or PathEnded if no path gets through.
void parse_method(Path& path, const Method& method, const std::vector<Value*>& arguments,
                  std::shared_ptr<const State> before_call = nullptr);

}  // namespace sunda::frontend
