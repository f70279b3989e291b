// The JVM's run-time checks, as guards. Each leaves the stack alone.
#pragma once
#include <vector>

#include "frontend/path.h"

namespace sunda::frontend {

void check_null(Path& path, Value* object);
/// Also checks for null.
void check_bounds(Path& path, Value* array, Value* index);
void check_size(Path& path, Value* length);
void check_cast(Path& path, Value* object, const Class& type);
void check_array_store(Path& path, Value* array, Value* value);

/// `object instanceof type`
Value* is_instance(Path& path, Value* object, const Class& type);
Value* class_id_of(Path& path, Value* object);
/// The subclasses of `type` that samples and earlier exits suggest for an object used here.
std::vector<const Class*> likely_classes(Path& path, Value* object, const Class& type);

}  // namespace sunda::frontend
