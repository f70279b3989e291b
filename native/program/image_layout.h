#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "classfile/model.h"

namespace sunda {

/// What a kernel may do to a field or to the elements of an array.
struct Access {
  bool read = false;
  bool written = false;
  /// Changed by atomic operations or volatile stores, or validated along with those that are.
  bool atomic = false;
  /// Some access is volatile or atomic, so that a later read may not see an older value.
  bool ordered = false;

  bool any() const { return read || written; }
};

struct FieldSlot {
  const Field* field = nullptr;
  int offset = 0;  ///< From the object's header.
  Access access;
};

/// How the instances of one class lie in the arena.
struct Shape {
  int bytes = 0;  ///< A multiple of 8. For an array, its header alone.
  uint64_t type_tests = 0;
  /// The kernel cannot tell copies of an instance apart, as far as it reaches them through handles.
  bool may_be_copied = false;
  std::vector<FieldSlot> fields;
};

/// Says what belongs in a kernel's heap image, and where.
struct ImageLayout {
  /// Works for any class, also one that the compiler never saw. Fields that the kernel does not
  /// touch are left out.
  Shape shape_of(const Class& klass) const;
  /// Of the pseudo-object at `abi::kStatics`: the static fields that are written or volatile.
  Shape statics() const;
  /// Of one of `fields`.
  int offset_of(const Field& field) const;

  /// `classes[k]` has the id k + 1. The runtime numbers other classes from there on.
  std::vector<const Class*> classes;
  /// Bit k of a shape's `type_tests` tells whether it is a subtype of `tested[k]`.
  std::vector<const Class*> tested;
  /// For each comparison of references, a class that both are instances of if they are the same
  /// object; null for any.
  std::vector<const Class*> compared;
  /// Offsets are not set here.
  std::vector<FieldSlot> fields;
  /// By Kind: what is done to arrays that the kernel reaches through handles. With no access, an
  /// array of that kind needs only its header.
  std::array<Access, kKindCount> elements;
};

}  // namespace sunda
