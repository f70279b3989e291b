// Escape analysis. Every new object starts out virtual, and is allocated on the paths that need it.
#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

inline constexpr int kMaxVirtualLength = 16;

Value* add_virtual(Path& path, VirtualObject object, const Sampler::Set* samples);
/// With zeroes in its fields.
Value* new_object(Path& path, const Class& klass);
/// Of a length that is not negative. Virtual if that is a small constant.
Value* new_array(Path& path, const Class& klass, Value* length);
/// A real array, of a class that is known only by its id.
Value* allocate_array(Path& path, Kind element, Value* length, Value* class_id, Stamp stamp);

/// The place of a field's value in a virtual object.
Value*& virtual_field(Path& path, Value* object, const Field& field);
/// Notes that the object's outermost constructor has returned.
void finish_construction(Path& path, Value* object);

/// Gives the real object for `value`. If it is virtual, this allocates it and all that it holds.
Value* materialize(Path& path, Value* value);
/// Likewise for the top `count` values of the stack.
void materialize_operands(Path& path, int count);

/// `a == b`, which allocates nothing.
Value* is_same_object(Path& path, Value* a, Value* b);

}  // namespace sunda::frontend
