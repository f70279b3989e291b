// Reads and writes of fields and elements, whether of roots, virtual objects or real ones.
// Java's checks come before these.
#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

struct Location {
  Value* object = nullptr;  ///< Null for a static field.
  const Field* field = nullptr;
  Value* index = nullptr;
  Kind kind = Kind::kVoid;

  static Location of(Value* object, const Field& field) {
    return {.object = object, .field = &field, .kind = field.kind};
  }
  static Location element(Value* array, Value* index, Kind kind) {
    return {.object = array, .index = index, .kind = kind};
  }
};

/// What a load from a real object's field would give.
Stamp field_stamp(const Path& path, const Stamp& object, const Field& field);

Value* length_of(Path& path, Value* array);
Value* load(Path& path, Location place);
/// Stores the top of the stack, and leaves it there.
void store(Path& path, Location place);
/// The first store to a location in an object that was just allocated.
void initialize(Path& path, const Location& place, Value* value);
/// Gives the old value. The operands, if any, are on top of the stack and stay there.
Value* atomic(Path& path, Location place, ir::Atomic operation);

/// Notes that from here on the item cannot simply run again.
void note_effect(Path& path);

}  // namespace sunda::frontend
