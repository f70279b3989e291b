// Exceptions. Only the JVM can make one, so a throw is an exit, unless the profile says that it is
// frequent and its handler never looks at the exception. Then it is a jump to that handler.
#pragma once
#include <string_view>

#include "frontend/path.h"

namespace sunda::frontend {

/// A guard whose failure throws the boot class with the descriptor `exception`.
void check(Path& path, Value* condition, ExitReason reason, std::string_view what,
           std::string_view exception);

/// Whether the code that leads up to the `throw` where the path stands is to be compiled.
bool throws_often(const Path& path);
/// The exit for a `throw` that is not.
DeadEnd dead_end_for_throw(const Path& path);
/// Whether the path is in such code, which may begin to make an exception.
bool is_about_to_throw(const Path& path);

/// Runs a `throw`.
[[noreturn]] void throw_top_of_stack(Path& path);
/// Runs the call of an exception's constructor, and the `throw` that follows it.
[[noreturn]] void construct_and_throw(Path& path, const Method& constructor);

}  // namespace sunda::frontend
