#pragma once
#include "ir/ir.h"

namespace sunda::ir {

/// Throws a Refusal that names the block and the value unless:
///  - every block is reachable, ends in its only terminator, and is listed by its successors;
///  - the graph is reducible;
///  - phis come first, with one operand of their type for each predecessor;
///  - every definition dominates its uses, and none is a virtual object;
///  - the operands of arithmetic agree in type, and conditions are conditions;
///  - exactly the calls, exits and uncovered guards have an exit.
void verify(const Module& module);

}  // namespace sunda::ir
