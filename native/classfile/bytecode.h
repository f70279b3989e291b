#pragma once
#include <cstdint>
#include <utility>
#include <vector>

#include "classfile/kind.h"

namespace sunda {

/// JVM instructions, with the typed, short and wide forms of each folded into one.
enum class Bytecode : uint8_t {
  kNop,
  kConst,  ///< `bits` of `kind`; null for kRef. Also every `ldc` of a number.
  kLdc,    ///< A string, class or other object: pool entry `operand`.
  kLoad,   ///< Local `operand`.
  kStore,
  kIncrement,  ///< Local `operand` by `bits`.
  kArrayLoad,  ///< `kind` is the element's; kByte also serves boolean arrays.
  kArrayStore,
  kShuffle,  ///< pop, dup and swap in all forms: see `shuffle`.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kRem,
  kNeg,
  kShl,
  kShr,
  kUshr,
  kAnd,
  kOr,
  kXor,
  kConvert,    ///< From `kind` to Kind(`operand`), which may be byte, char or short.
  kCompare,    ///< lcmp, fcmp, dcmp; `bits` is the result for NaN.
  kIf,         ///< One kInt or kRef against zero or null, by `condition`, to `operand`.
  kIfCompare,  ///< Two of them.
  kGoto,
  kSwitch,     ///< `Code::switches[operand]`.
  kReturn,     ///< `kind` may be kVoid.
  kGetStatic,  ///< From here to kInstanceOf, `operand` is a pool entry.
  kPutStatic,
  kGetField,
  kPutField,
  kInvokeVirtual,  ///< Also invokeinterface.
  kInvokeSpecial,
  kInvokeStatic,
  kInvokeDynamic,
  kNew,
  kNewArray,  ///< All three forms: see `Pool::array_class`. `bits` lengths are on the stack.
  kCheckCast,
  kInstanceOf,
  kArrayLength,
  kThrow,
  kMonitorEnter,
  kMonitorExit,
  kSubroutine,  ///< jsr and ret.
};

enum class Condition : uint8_t { kEq, kNe, kLt, kGe, kGt, kLe };

/// A position ("pc") is an index into `Code::instructions`, never a byte offset.
struct Instruction {
  Bytecode op = Bytecode::kNop;
  Kind kind = Kind::kVoid;
  Condition condition = Condition::kEq;
  int32_t operand = 0;
  int64_t bits = 0;  ///< An int is sign-extended; a float is its 32 bits, zero-extended.
  int32_t line = 0;  ///< 0 where unknown.
};

/// Runs a kShuffle: pops `operand` slots, then pushes those that the hex digits of `bits` name,
/// lowest digit first, where 1 is the deepest slot popped. So swap is (2, 0x12) and dup (1, 0x11).
template <class Slot>
void shuffle(const Instruction& instruction, std::vector<Slot>& stack) {
  const std::vector<Slot> popped(stack.end() - instruction.operand, stack.end());
  stack.resize(stack.size() - popped.size());
  for (int64_t digits = instruction.bits; digits != 0; digits >>= 4) {
    stack.push_back(popped[(digits & 15) - 1]);
  }
}

struct Switch {
  std::vector<std::pair<int32_t, int>> cases;  ///< Key and target, by ascending key.
  int otherwise = 0;
};

struct Handler {
  int begin = 0, end = 0, target = 0;
  int catch_type = 0;  ///< Pool entry, or 0 for any.
};

struct Code {
  int max_locals = 0;
  std::vector<Instruction> instructions;
  std::vector<Switch> switches;
  std::vector<Handler> handlers;
};

}  // namespace sunda
