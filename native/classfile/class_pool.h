#pragma once
#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "classfile/lazy.h"
#include "classfile/linking_pool.h"
#include "classfile/loaded_class.h"

namespace sunda {

/// The run-time constant pool of a class. It takes no lock, and remembers only what succeeded.
class ClassPool final : public LinkingPool {
 public:
  ClassPool(const LoadedClass& owner, std::unique_ptr<ClassCode> code);

  const LoadedClass& owner() const { return owner_; }
  const ClassFile& file() const { return code_->file; }

  const Class& link_class(int entry) const override;
  const Class& link_array_class(const Instruction& new_array) const override;
  const Field& link_field(int entry) const override;
  const Method& link_method(int entry) const override;
  Object link_string(int entry) const;
  bool looks_at_caller(int entry) const override;
  const Method* expand_dynamic(int entry) const override;
  /// Strings and classes only.
  Object constant(int entry) const override;

  /// A word for the layer that supplies the classes to keep with each constant.
  std::atomic<Object>& host_slot(int index) const { return slot(index).of_host; }

 private:
  struct Slot {
    /// The Class, Field or Method that the constant's tag implies.
    std::atomic<const void*> resolved = nullptr;
    /// The class of arrays of that class.
    std::atomic<const void*> array_class = nullptr;
    std::atomic<Object> string = nullptr;
    std::atomic<Object> of_host = nullptr;
    Lazy<Method> synthetic;
  };

  Slot& slot(int index) const;
  const Class& named_class(int member_index) const;
  const Method& resolve_method_at(int index) const;

  const LoadedClass& owner_;
  std::unique_ptr<ClassCode> code_;
  mutable std::vector<Slot> slots_;
  mutable std::array<std::atomic<const void*>, kKindCount> primitive_arrays_ = {};
};

}  // namespace sunda
