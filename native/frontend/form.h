#pragma once
#include <map>
#include <optional>
#include <vector>

#include "frontend/stamp.h"
#include "ir/ir.h"

namespace sunda::frontend {

/// How a value varies between paths. See `Join`.
struct Form {
  ir::Type type = ir::Type::kVoid;
  std::optional<Stamp> stamp;
  bool is_plain = false;   ///< One phi, for good. Virtual objects must be allocated.
  bool is_object = false;  ///< A virtual object.
  bool is_immutable = false;
  bool may_be_real = false;
  bool may_be_absent = false;  ///< Null, or a field of something that is.
  std::vector<Form> fields;

  bool operator==(const Form&) const = default;
};

/// What parsing a loop has found, for when the loops around it are parsed again. Without it, the
/// work would double with each level of nesting.
struct LoopMemory {
  int times_parsed = 0;
  bool resists_unrolling = false;
  bool has_effect = false;
  /// By the class of a virtual object, or null for the frames, and an index.
  std::map<std::pair<const Class*, int>, Form> forms;
};

}  // namespace sunda::frontend
