// Which calls are inlined, and the limits on a kernel's size.
#pragma once
#include <span>

#include "frontend/path.h"

namespace sunda::frontend {

/// Throws StartOver if it finds that inlining a recursion does not end.
bool should_inline(const Path& path, const Method& method, std::span<Value* const> arguments);

/// Adds to the size of the kernel. Past a limit, this starts over with less inlining, or refuses.
void count_bytecodes(const Path& path, int count);

/// In a large kernel, picks methods with several copies to be really called in the next attempt.
/// False if there are none.
bool share_repeated_methods(Unit& unit, bool is_past_limit);

}  // namespace sunda::frontend
