#pragma once
#include "ir/ir.h"
#include "program/program.h"

namespace sunda {

/// Reads off the finished IR what the runtime must know: inputs, arrays, layout, exits and traits.
/// It numbers the IR's values, exits, fields and classes in order, so that equal code prints alike.
/// Throws Refusal past a limit of the ABI.
void summarize(ir::Module& module, Program& program);

}  // namespace sunda
