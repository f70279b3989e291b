// The instructions that need nothing but their operands. Values are `Instruction::bits`.
#pragma once
#include <cstdint>

#include "classfile/bytecode.h"

namespace sunda {

/// kAdd to kXor, and kCompare; kNeg ignores `right`. An integer divisor must not be zero.
int64_t compute(const Instruction& instruction, int64_t left, int64_t right);

int64_t convert(Kind from, Kind to, int64_t bits);

bool holds(Condition condition, int32_t left, int32_t right);

}  // namespace sunda
