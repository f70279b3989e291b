// Ordinary bytecode for the invokedynamic call sites that Java compilers emit.
#pragma once
#include <memory>
#include <span>

#include "classfile/class_pool.h"
#include "classfile/descriptor.h"

namespace sunda {

/// What `Pool::expand_dynamic` gives. Throws LinkageError or ClassFormatError.
std::unique_ptr<Method> expand_call_site(const ClassPool& pool, int index);

/// A dynamic call site or constant, with its bootstrap method.
struct DynamicSite {
  DynamicSite(const ClassPool& class_pool, int pool_index);

  const ConstantPool& constants() const { return pool.file().pool; }
  /// The pool index of a static argument. Throws ClassFormatError if there are too few.
  int argument(size_t number) const;
  bool has_bootstrap(std::string_view class_name, std::string_view method_name) const {
    return bootstrap.class_name == class_name && bootstrap.name == method_name;
  }

  const ClassPool& pool;
  int index;
  std::string_view name, descriptor;
  MemberRef bootstrap;
  std::span<const int> arguments;
};

// One for each family of bootstrap methods. Each gives null for a form that it does not know.
std::unique_ptr<Method> expand_lambda(const DynamicSite& site);
std::unique_ptr<Method> expand_concatenation(const DynamicSite& site);
std::unique_ptr<Method> expand_record_method(const DynamicSite& site);
std::unique_ptr<Method> expand_switch(const DynamicSite& site);

}  // namespace sunda
