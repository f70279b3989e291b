#pragma once
#include <string>

#include "program/request.h"

namespace sunda {

/// Turns bytecode into a program, guided by samples of the live objects. Needs no LLVM.
/// Throws Refusal past a limit, or if no item could finish and compiling again would not help.
Program translate(const Request& request, Heap& heap);

/// The IR as text, for dumps and tests. It holds no addresses.
std::string to_string(const Program& program);

}  // namespace sunda
