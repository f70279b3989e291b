#include "classfile/linkage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "classfile/descriptor.h"
#include "classfile/loaded_class.h"

namespace sunda {
namespace {

using Methods = std::vector<const Method*>;

std::string source_name_of(std::string_view type) {
  if (type.starts_with('[')) return source_name_of(type.substr(1)) + "[]";
  const Kind kind = kind_of(type);
  return kind == Kind::kRef ? java_name_of(class_name_of(type)) : name_of(kind);
}

bool in_same_package(const Class& a, const Class& b) {
  return &a == &b || (package_of(a.name) == package_of(b.name) && as_loaded(a).has_same_loader(b));
}

const Field* find_field(const Class& klass, std::string_view name, std::string_view descriptor) {
  for (const Field& field : klass.fields) {
    if (field.name == name && field.descriptor == descriptor) return &field;
  }
  for (const Class* interface : klass.interfaces) {
    if (const Field* field = find_field(*interface, name, descriptor)) return field;
  }
  return klass.super == nullptr ? nullptr : find_field(*klass.super, name, descriptor);
}

const Method* find_polymorphic(const Class& klass, std::string_view name) {
  for (const Method* method : as_loaded(klass).methods()) {
    if (is_signature_polymorphic(*method) && method->name == name) return method;
  }
  return nullptr;
}

const Method* find_in_classes(const Class& klass, std::string_view name,
                              std::string_view descriptor) {
  for (const Class* current = &klass; current != nullptr; current = current->super) {
    if (const Method* method = find_polymorphic(*current, name)) return method;
    if (const Method* method = current->declared_method(name, descriptor)) return method;
  }
  if (!klass.flags.is_interface()) return nullptr;
  const Method* of_object =
      as_loaded(klass).load("java/lang/Object").declared_method(name, descriptor);
  return of_object != nullptr && of_object->flags.is_public() ? of_object : nullptr;
}

void collect_interface_methods(const Class& klass, std::string_view name,
                               std::string_view descriptor, Methods& found) {
  for (const Class* interface : klass.interfaces) {
    const Method* method = interface->declared_method(name, descriptor);
    if (method == nullptr || method->flags.is_private() || method->flags.is_static()) {
      collect_interface_methods(*interface, name, descriptor, found);
    } else if (std::ranges::find(found, method) == found.end()) {
      found.push_back(method);
    }
  }
  if (klass.super != nullptr) collect_interface_methods(*klass.super, name, descriptor, found);
}

/// The methods of superinterfaces that no other such method overrides.
Methods maximally_specific(const Class& klass, std::string_view name, std::string_view descriptor) {
  Methods all;
  collect_interface_methods(klass, name, descriptor, all);
  Methods specific = all;
  std::erase_if(specific, [&](const Method* method) {
    return std::ranges::any_of(all, [&](const Method* other) {
      return other != method && other->owner->is_subtype_of(*method->owner);
    });
  });
  return specific;
}

const Method* only_default(Methods methods) {
  std::erase_if(methods, [](const Method* method) { return method->flags.is_abstract(); });
  return methods.size() == 1 ? methods[0] : nullptr;
}

/// JVMS 5.4.5. Both have one name and descriptor.
bool can_override(const Method& lower, const Method& upper) {
  if (lower.flags.is_private() || lower.flags.is_static()) return false;
  if (upper.flags.is_public() || upper.flags.is_protected()) return true;
  if (in_same_package(*lower.owner, *upper.owner)) return true;
  for (const Class* between = lower.owner->super; between != nullptr && between != upper.owner;
       between = between->super) {
    const Method* middle = between->declared_method(upper.name, upper.descriptor);
    if (middle != nullptr && can_override(*middle, upper) && can_override(lower, *middle)) {
      return true;
    }
  }
  return false;
}

bool is_trusted(const Class& user) { return user.is_jdk || as_loaded(user).is_hidden; }

bool may_access(const Class& user, const Class& named, const Class& owner, Flags flags) {
  if (flags.is_public() || &user == &owner || is_trusted(user)) return true;
  if (flags.is_private()) return &as_loaded(user).nest_host() == &as_loaded(owner).nest_host();
  if (in_same_package(user, owner)) return true;
  return flags.is_protected() && user.is_subtype_of(owner) &&
         (flags.is_static() || named.is_subtype_of(user) || user.is_subtype_of(named));
}

[[noreturn]] void deny(const Class& user, const std::string& what) {
  throw LinkageError(kIllegalAccess,
                     fmt::format("class {} tried to access {}", java_name_of(user.name), what));
}

}  // namespace

bool is_signature_polymorphic(const Method& method) {
  return method.flags.is_native() && method.flags.is_varargs() &&
         package_of(method.owner->name) == "java/lang/invoke";
}

std::string quoted_name(const Class& klass, std::string_view name, std::string_view descriptor) {
  const Signature signature = parse_signature(descriptor);
  std::vector<std::string> parameters;
  std::ranges::transform(signature.parameters, std::back_inserter(parameters), source_name_of);
  return fmt::format("'{} {}.{}({})'", source_name_of(signature.result), java_name_of(klass.name),
                     name, fmt::join(parameters, ", "));
}

const Field& resolve_field(const Class& klass, std::string_view name, std::string_view descriptor) {
  if (const Field* field = find_field(klass, name, descriptor)) return *field;
  throw LinkageError("java/lang/NoSuchFieldError", std::string(name));
}

const Method& resolve_method(const Class& klass, std::string_view name,
                             std::string_view descriptor) {
  const bool is_constructor = name == "<init>";
  const Method* method = is_constructor ? klass.declared_method(name, descriptor)
                                        : find_in_classes(klass, name, descriptor);
  if (method != nullptr) return *method;
  const Methods inherited = maximally_specific(klass, name, descriptor);
  if (inherited.empty()) {
    throw LinkageError("java/lang/NoSuchMethodError", quoted_name(klass, name, descriptor));
  }
  method = only_default(inherited);
  return method != nullptr ? *method : *inherited[0];
}

void check_access(const Class& user, const Class& klass) {
  if (klass.component != nullptr) return check_access(user, *klass.component);
  if (is_trusted(user) || in_same_package(user, klass)) return;
  // A protected member class is public to the JVM.
  const bool is_public = klass.flags.is_public() || klass.flags.is_protected();
  if (!is_public || !as_loaded(klass).is_exported_to(user))
    deny(user, "class " + java_name_of(klass.name));
}

void check_access(const Class& user, const Class& named, const Field& field) {
  if (!may_access(user, named, *field.owner, field.flags)) {
    deny(user, fmt::format("field {}.{}", java_name_of(field.owner->name), field.name));
  }
}

void check_access(const Class& user, const Class& named, const Method& method) {
  if (named.is_array() && method.name == "clone") return;
  if (!may_access(user, named, *method.owner, method.flags)) {
    deny(user, "method " + quoted_name(*method.owner, method.name, method.descriptor));
  }
}

const Method* select_method(const Class& receiver, const Method& resolved) {
  if (resolved.flags.is_static() || !receiver.is_subtype_of(*resolved.owner)) return nullptr;
  if (resolved.flags.is_private() || resolved.flags.is_final()) {
    return &as_loaded(*resolved.owner).latest(resolved);
  }
  for (const Class* klass = &receiver; klass != nullptr; klass = klass->super) {
    const Method* method = klass->declared_method(resolved.name, resolved.descriptor);
    if (method == nullptr || !can_override(*method, resolved)) continue;
    const bool is_illegal = resolved.owner->flags.is_interface() && !method->flags.is_public();
    return is_illegal || method->flags.is_abstract() ? nullptr : method;
  }
  return only_default(maximally_specific(receiver, resolved.name, resolved.descriptor));
}

const Method& select_special(const Class& user, const Class& named, const Method& resolved) {
  // `super.m()` starts at the direct superclass, whichever ancestor the call names.
  const bool skips_classes = resolved.name != "<init>" && !named.flags.is_interface() &&
                             user.super != nullptr && user.super != &named &&
                             user.super->is_subtype_of(named);
  const Method& method =
      skips_classes ? resolve_method(*user.super, resolved.name, resolved.descriptor) : resolved;
  if (method.flags.is_abstract()) {
    throw LinkageError("java/lang/AbstractMethodError",
                       quoted_name(*method.owner, method.name, method.descriptor));
  }
  return method;
}

}  // namespace sunda
