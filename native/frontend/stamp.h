#pragma once
#include <optional>

#include "classfile/model.h"
#include "frontend/samples.h"

namespace sunda::frontend {

/// What is known about a reference. All but `samples` is certain.
struct Stamp {
  /// A class that it is an instance of, or null if unknown. Never an interface, because the JVM's
  /// verifier does not enforce those.
  const Class* bound = nullptr;
  bool is_exact = false;
  bool is_null = false;
  bool is_non_null = false;
  /// This function allocated it, if it is not null.
  bool is_local = false;
  const Sampler::Set* samples = nullptr;

  static Stamp of_null() { return {.is_null = true, .is_local = true}; }
  /// For a field, element or parameter of this type, which may be unknown.
  static Stamp of_declared(const Class* type, const Sampler::Set* samples);
  static Stamp of_instance(const Class& klass, const Sampler::Set* samples);

  /// Whether the object, if there is one, is a `type`; nothing if that varies.
  std::optional<bool> is_instance_of(const Class& type) const;
  /// This, once a cast to `type` has succeeded.
  Stamp cast_to(const Class& type) const;
  /// What holds for both.
  Stamp joined(const Stamp& other, Sampler& sampler) const;
  /// Whether `other` adds nothing to this: no doubt, and no sampled class.
  bool includes(const Stamp& other, Sampler& sampler) const;

  bool operator==(const Stamp&) const = default;
};

/// Whether every instance of `type` has just that class.
bool has_no_subclasses(const Class& type);

}  // namespace sunda::frontend
