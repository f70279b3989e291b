#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "classfile/model.h"

namespace sunda {

enum class ExitReason : uint8_t {
  kNull,
  kBounds,
  kDivision,
  kCast,
  kArrayStore,
  kNegativeSize,
  kThrow,
  kUnsupported,
  kUninitializedClass,  ///< Compile again once one of `Program::awaited` is initialised.
  kUnexpectedClass,     ///< Compile again with the class in the `Profile`.
  kHoistedCheck,        ///< Compile again with the position in the `Profile`.
  kPoolExhausted,
  kStackExhausted,
  kSpinning,
  kCallee,  ///< A real call was left half done: see `ExitPoint::frames`.
  kForced,
};

/// "bounds", "pool_exhausted" and so on.
inline const char* name_of(ExitReason reason) {
  constexpr std::array kNames = {"null",
                                 "bounds",
                                 "division",
                                 "cast",
                                 "array_store",
                                 "negative_size",
                                 "throw",
                                 "unsupported",
                                 "uninitialized_class",
                                 "unexpected_class",
                                 "hoisted_check",
                                 "pool_exhausted",
                                 "stack_exhausted",
                                 "spinning",
                                 "callee",
                                 "forced"};
  static_assert(kNames.size() == static_cast<size_t>(ExitReason::kForced) + 1);
  return kNames[static_cast<size_t>(reason)];
}

struct Position {
  const Method* method = nullptr;
  int pc = 0;

  /// Stands for a second guess that the compiler makes here, and is no bytecode's.
  Position other_guess() const { return {method, ~pc}; }

  auto operator<=>(const Position&) const = default;
};

struct SavedValue {
  enum class Source : uint8_t {
    kDead,      ///< Never read again, or the upper slot of a long or double.
    kConstant,  ///< `payload` is the bits, or null.
    kRecord,    ///< `payload` indexes the record's words.
    kRoot,      ///< `payload` indexes `Program::roots`, as bound for the launch.
    kObject,    ///< `payload` indexes `ExitPoint::objects`.
    kLane,      ///< The item's lane, holding the record's carried values.
  };
  Source source = Source::kDead;
  Kind kind = Kind::kVoid;  ///< A stack kind.
  int64_t payload = 0;
};

/// An object that escape analysis removed. These may form cycles.
struct SavedObject {
  const Class* klass = nullptr;
  /// A reference. If it is a negative number from the record, the object must be built, once for
  /// all objects of that record with that number. If kDead, it must be built and is unique.
  /// Anything else (null, a handle, a root) is the object itself, and `values` mean nothing.
  SavedValue identity;
  /// One for each of `klass->instance_fields()`, or for each element.
  std::vector<SavedValue> values;
};

struct SavedFrame {
  Position position;
  std::vector<SavedValue> locals, stack;
};

struct ExitPoint {
  ExitReason reason = ExitReason::kUnsupported;
  Position position;
  /// A handler may catch what is thrown here, and would be compiled if the `Profile` had
  /// `position`.
  bool may_be_caught = false;
  /// "Foo.java:31 calls the native method System.nanoTime"
  std::string description;
  /// Outermost first. Empty if the item has had no effect, and simply runs again. The last frame
  /// is about to run its instruction; the others wait in theirs, a call, with its arguments popped.
  ///
  /// An item that leaves inside real calls writes several records, innermost first. All but the
  /// first are for kCallee exits, whose last frame waits too. Only the last has carried values.
  std::vector<SavedFrame> frames;
  std::vector<SavedObject> objects;
};

}  // namespace sunda
