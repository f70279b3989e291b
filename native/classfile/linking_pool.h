#pragma once
#include "classfile/linkage.h"
#include "classfile/model.h"

namespace sunda {

/// A pool that can say why a look-up fails: its `link` functions throw LinkageError.
class LinkingPool : public Pool {
 public:
  virtual const Class& link_class(int entry) const = 0;
  virtual const Class& link_array_class(const Instruction& new_array) const = 0;
  virtual const Field& link_field(int entry) const = 0;
  virtual const Method& link_method(int entry) const = 0;

  const Class* klass(int entry) const final {
    return null_if_unlinkable([&] { return &link_class(entry); });
  }
  const Class* array_class(const Instruction& new_array) const final {
    return null_if_unlinkable([&] { return &link_array_class(new_array); });
  }
  const Field* field(int entry) const final {
    return null_if_unlinkable([&] { return &link_field(entry); });
  }
  const Method* method(int entry) const final {
    return null_if_unlinkable([&] { return &link_method(entry); });
  }
};

}  // namespace sunda
