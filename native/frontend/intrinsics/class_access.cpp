#include "frontend/intrinsics/class_access.h"

#include <array>

#include "classfile/descriptor.h"
#include "frontend/checks.h"
#include "frontend/objects.h"

namespace sunda::frontend {
namespace {

const Class* known_class(const Path& path, const Value* mirror) {
  Unit& unit = path.unit();
  if (!mirror->is(Op::kRoot) || !unit.roots.is_fixed(mirror)) return nullptr;
  return unit.heap.mirrored_class(unit.roots.object(mirror));
}

Value* mirror_of(const Path& path, const Class* klass) {
  return klass != nullptr ? path.unit().roots.constant(klass->mirror()) : path.null();
}

Value* component_type(const Path& path, const Class& klass) {
  if (!klass.is_array() || klass.component != nullptr) return mirror_of(path, klass.component);
  const Class& box = path.unit().boot_class(descriptor_of_class(box_name_of(klass.element)));
  return box.initialize_if_invisible() ? path.unit().roots.static_field(*box.find_field("TYPE"))
                                       : nullptr;
}

Value* new_array_of(Path& path, const Class& component, Value* length) {
  const Class* klass = component.resolve('[' + descriptor_of_class(component.name));
  if (klass == nullptr) return nullptr;
  check_size(path, length);
  return new_array(path, *klass, length);
}

/// Null for a method that is not known here.
Value* answer(Path& path, const Method& method, const Class& klass) {
  const std::string& name = method.name;
  if (name == "newArray") return new_array_of(path, klass, path.peek());
  if (name == "getEnumConstantsShared" || name == "constantsOf") return enum_constants(path, klass);
  if (name == "getSuperclass") return mirror_of(path, klass.super);
  if (name == "isArray") return path.integer(klass.is_array() ? 1 : 0);
  if (name == "isInterface") return path.integer(klass.flags.is_interface() ? 1 : 0);
  if (name == "isPrimitive") return path.integer(0);
  if (name == "isInstance") return path.as_int(is_instance(path, path.peek(), klass));
  if (name == "getComponentType") return component_type(path, klass);
  if (name != "cast") return nullptr;
  check_cast(path, path.peek(), klass);
  return path.peek();
}

}  // namespace

Value* enum_constants(Path& path, const Class& klass) {
  const Field* values = klass.find_field("$VALUES");
  if (!klass.flags.is_enum() || values == nullptr || values->owner != &klass ||
      !values->flags.is_synthetic() || !values->flags.is_static() || !values->flags.is_final() ||
      values->kind != Kind::kRef) {
    return nullptr;
  }
  path.require_initialized(klass);
  Value* array = path.unit().roots.static_field(*values);
  return array->is(Op::kRoot) && path.unit().roots.klass(array).component == &klass ? array
                                                                                    : nullptr;
}

bool call_on_class(Path& path, const Method& method) {
  const std::string& owner = method.owner->name;
  if (owner != "java/lang/Class" && owner != "java/lang/reflect/Array" &&
      owner != "java/util/stream/SundaLibrary") {
    return false;
  }
  const int count = static_cast<int>(method.parameters.size());
  if (count == 0 || method.parameters[0] != Kind::kRef) return false;
  const Class* klass = known_class(path, path.peek(count - 1));
  Value* result = klass != nullptr ? answer(path, method, *klass) : nullptr;
  if (result != nullptr) path.replace_operands(count, result);
  return result != nullptr;
}

}  // namespace sunda::frontend
