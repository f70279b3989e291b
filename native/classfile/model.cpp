#include "classfile/model.h"

#include <algorithm>

namespace sunda {

bool Class::is_subtype_of(const Class& other) const {
  if (this == &other) return true;
  if (other.super == nullptr && !other.flags.is_interface()) return true;  // Object.
  if (other.is_array()) {
    return component != nullptr && other.component != nullptr &&
           component->is_subtype_of(*other.component);
  }
  if (super != nullptr && super->is_subtype_of(other)) return true;
  return other.flags.is_interface() && std::ranges::any_of(interfaces, [&](const Class* direct) {
           return direct->is_subtype_of(other);
         });
}

const Field* Class::find_field(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  if (found != fields.end()) return &*found;
  return super == nullptr ? nullptr : super->find_field(field_name);
}

std::vector<const Field*> Class::instance_fields() const {
  std::vector<const Field*> all;
  if (super != nullptr) all = super->instance_fields();
  for (const Field& field : fields) {
    if (!field.flags.is_static()) all.push_back(&field);
  }
  return all;
}

}  // namespace sunda
