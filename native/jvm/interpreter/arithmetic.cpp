#include "jvm/interpreter/arithmetic.h"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace sunda {
namespace {

using enum Bytecode;

float as_float(int64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
double as_double(int64_t bits) { return std::bit_cast<double>(bits); }
int64_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
int64_t bits_of(double value) { return std::bit_cast<int64_t>(value); }

template <class Integer>
Integer compute_integer(Bytecode op, Integer left, Integer right) {
  using Unsigned = std::make_unsigned_t<Integer>;
  const auto a = static_cast<Unsigned>(left), b = static_cast<Unsigned>(right);
  const Unsigned distance = b % std::numeric_limits<Unsigned>::digits;
  switch (op) {
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return a * b;
    case kDiv: return right == -1 ? 0 - a : left / right;  // The least value would trap.
    case kRem: return right == -1 ? 0 : left % right;
    case kNeg: return 0 - a;
    case kShl: return a << distance;
    case kShr: return left >> distance;
    case kUshr: return a >> distance;
    case kAnd: return a & b;
    case kOr: return a | b;
    case kXor: return a ^ b;
    default: return left < right ? -1 : left > right;
  }
}

template <class Real>
int64_t compute_real(const Instruction& instruction, Real left, Real right) {
  switch (instruction.op) {
    case kAdd: return bits_of(left + right);
    case kSub: return bits_of(left - right);
    case kMul: return bits_of(left * right);
    case kDiv: return bits_of(left / right);
    case kRem: return bits_of(std::fmod(left, right));
    case kNeg: return bits_of(-left);
    default:
      if (std::isunordered(left, right)) return instruction.bits;
      return left < right ? -1 : left > right;
  }
}

template <class Integer, class Number>
Integer to_integer(Number value) {
  using Limits = std::numeric_limits<Integer>;
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::isnan(value)) return 0;
    if (value >= -static_cast<Number>(Limits::min())) return Limits::max();
    if (value <= static_cast<Number>(Limits::min())) return Limits::min();
  }
  return static_cast<Integer>(value);
}

template <class Number>
int64_t convert_number(Number value, Kind to) {
  switch (to) {
    case Kind::kByte: return static_cast<int8_t>(to_integer<int32_t>(value));
    case Kind::kChar: return static_cast<uint16_t>(to_integer<int32_t>(value));
    case Kind::kShort: return static_cast<int16_t>(to_integer<int32_t>(value));
    case Kind::kLong: return to_integer<int64_t>(value);
    case Kind::kFloat: return bits_of(static_cast<float>(value));
    case Kind::kDouble: return bits_of(static_cast<double>(value));
    default: return to_integer<int32_t>(value);
  }
}

}  // namespace

int64_t compute(const Instruction& instruction, int64_t left, int64_t right) {
  switch (instruction.kind) {
    case Kind::kLong: return compute_integer(instruction.op, left, right);
    case Kind::kFloat: return compute_real(instruction, as_float(left), as_float(right));
    case Kind::kDouble: return compute_real(instruction, as_double(left), as_double(right));
    default:
      return compute_integer(instruction.op, static_cast<int32_t>(left),
                             static_cast<int32_t>(right));
  }
}

int64_t convert(Kind from, Kind to, int64_t bits) {
  switch (from) {
    case Kind::kLong: return convert_number(bits, to);
    case Kind::kFloat: return convert_number(as_float(bits), to);
    case Kind::kDouble: return convert_number(as_double(bits), to);
    default: return convert_number(static_cast<int32_t>(bits), to);
  }
}

bool holds(Condition condition, int32_t left, int32_t right) {
  switch (condition) {
    case Condition::kEq: return left == right;
    case Condition::kNe: return left != right;
    case Condition::kLt: return left < right;
    case Condition::kGe: return left >= right;
    case Condition::kGt: return left > right;
    default: return left <= right;
  }
}

}  // namespace sunda
