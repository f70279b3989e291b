#pragma once
#include "ir/ir.h"
#include "program/request.h"

namespace sunda::frontend {

/// Parses the job's `item` and all that it calls, inlining and removing allocations on the way.
/// Sets the program's `roots` and `carried`. Throws Refusal.
std::unique_ptr<ir::Module> parse(const Request& request, Heap& heap, Program& program);

}  // namespace sunda::frontend
