// A kernel works on a copy of its atomics and volatiles, which is read before the round and written
// after it. To other threads that must look as if each access had happened in its turn.
#pragma once
#include "ir/ir.h"
#include "program/program.h"

namespace sunda {

/// Sets `Value::observes` and `Program::atomics`.
///
/// Requires: the values are numbered, and the program has all its accesses.
void plan_atomics(ir::Module& module, Program& program);

}  // namespace sunda
