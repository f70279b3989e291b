#pragma once
#include <array>
#include <cstddef>
#include <cstdint>

namespace sunda {

/// The type of a Java field, array element, parameter or result.
enum class Kind : uint8_t {
  kVoid,
  kBoolean,
  kByte,
  kChar,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kRef
};

inline constexpr int kKindCount = 10;

/// As Java spells a primitive.
constexpr const char* name_of(Kind kind) {
  constexpr std::array<const char*, kKindCount> kNames = {
      "void", "boolean", "byte", "char", "short", "int", "long", "float", "double", "ref"};
  return kNames[static_cast<size_t>(kind)];
}

/// Bytes in the heap image, where a reference is a 32-bit handle.
constexpr int size_of(Kind kind) {
  switch (kind) {
    case Kind::kVoid: return 0;
    case Kind::kBoolean:
    case Kind::kByte: return 1;
    case Kind::kChar:
    case Kind::kShort: return 2;
    case Kind::kLong:
    case Kind::kDouble: return 8;
    default: return 4;
  }
}

/// Local variables or operand stack entries that one value takes.
constexpr int slots_of(Kind kind) { return (size_of(kind) + 3) / 4; }

/// The kind as the operand stack holds it.
constexpr Kind stack_kind(Kind kind) {
  return kind >= Kind::kBoolean && kind <= Kind::kShort ? Kind::kInt : kind;
}

}  // namespace sunda
