#pragma once
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

namespace sunda {

/// The "pool entry" of a field or call instruction names both a constant and the operation on it,
/// because what a constant links to depends on both. Other entries are plain indexes.
constexpr int member_entry(Bytecode op, int index) { return static_cast<int>(op) << 16 | index; }
constexpr int index_of_entry(int entry) { return entry & 0xffff; }
constexpr Bytecode op_of_entry(int entry) { return static_cast<Bytecode>(entry >> 16); }

/// Normalises one method's bytecode.
///
/// Ensures: targets, handlers and locals are in range, constants have the tags that their
///          instructions need, and control cannot run off the end. Else throws ClassFormatError.
///          The `kind` of a field access, call or kLdc is that of the field, result or constant.
///          A kNewArray's is the element's, or kVoid where `operand` names the array class itself.
///          A kSubroutine is a jsr to `operand` if `bits` is 0, or else a ret to local `operand`.
/// Leaves:  types and stack depths unchecked, as the JVM verifies those.
Code decode(const RawCode& raw, const ConstantPool& pool);

}  // namespace sunda
