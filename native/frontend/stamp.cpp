#include "frontend/stamp.h"

#include <algorithm>

namespace sunda::frontend {
namespace {

bool is_verified(const Class& type) {
  return type.component != nullptr ? is_verified(*type.component) : !type.flags.is_interface();
}

const Class* common_superclass(const Class* a, const Class* b) {
  if (a == nullptr || b == nullptr) return nullptr;
  if (a->is_subtype_of(*b)) return b;
  if (a->component != nullptr && b->component != nullptr && !b->is_subtype_of(*a)) {
    return a->resolve("[Ljava/lang/Object;");
  }
  while (a != nullptr && !b->is_subtype_of(*a)) a = a->super;
  return a;
}

}  // namespace

bool has_no_subclasses(const Class& type) {
  if (type.component != nullptr) return has_no_subclasses(*type.component);
  return type.is_array() || type.flags.is_final();
}

Stamp Stamp::of_declared(const Class* type, const Sampler::Set* samples) {
  if (type == nullptr || type->flags.is_interface()) return {.samples = samples};
  if (!is_verified(*type)) type = type->resolve("[Ljava/lang/Object;");
  return {.bound = type, .is_exact = has_no_subclasses(*type), .samples = samples};
}

Stamp Stamp::of_instance(const Class& klass, const Sampler::Set* samples) {
  return {.bound = &klass, .is_exact = true, .is_non_null = true, .samples = samples};
}

std::optional<bool> Stamp::is_instance_of(const Class& type) const {
  if (is_null || (type.super == nullptr && type.name == "java/lang/Object")) return true;
  if (bound == nullptr) return std::nullopt;
  if (bound->is_subtype_of(type)) return true;
  if (is_exact || (is_verified(type) && is_verified(*bound) && !type.is_subtype_of(*bound))) {
    return false;
  }
  return std::nullopt;
}

Stamp Stamp::cast_to(const Class& type) const {
  Stamp narrowed = *this;
  if (!is_exact && !is_null && is_verified(type) && is_instance_of(type) != true) {
    narrowed.bound = &type;
    narrowed.is_exact = has_no_subclasses(type);
  }
  return narrowed;
}

Stamp Stamp::joined(const Stamp& other, Sampler& sampler) const {
  if (is_null || other.is_null) {
    Stamp nullable = is_null ? other : *this;
    nullable.is_non_null = false;
    return nullable;
  }
  return {.bound = common_superclass(bound, other.bound),
          .is_exact = is_exact && other.is_exact && bound == other.bound,
          .is_non_null = is_non_null && other.is_non_null,
          .is_local = is_local && other.is_local,
          .samples = sampler.either(samples, other.samples)};
}

bool Stamp::includes(const Stamp& other, Sampler& sampler) const {
  Stamp both = joined(other, sampler);
  both.samples = samples;
  if (both != *this) return false;
  if (other.samples == nullptr || other.samples == samples) return true;
  // The classes of an exact stamp tell nothing, but its fields are sampled through its objects.
  if (is_exact) return samples != nullptr;
  const auto& known = sampler.classes(samples);
  return std::ranges::all_of(sampler.classes(other.samples), [&](const Class* klass) {
    return std::ranges::count(known, klass) != 0;
  });
}

}  // namespace sunda::frontend
