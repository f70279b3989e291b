#pragma once
#include <map>
#include <vector>

#include "ir/ir.h"
#include "program/program.h"

namespace sunda::frontend {

/// The values that all items share, each with the live object that it has while compiling.
///
/// A null reference comes back as the constant, and so does a primitive that can never change. All
/// roots that hold one array come back as the first of them.
class Roots {
 public:
  Roots(Heap& heap, ir::Module& module, std::vector<Root>& roots)
      : heap_(heap), module_(module), roots_(roots) {}

  ir::Value* job(Object job);
  ir::Value* constant(Object object);
  ir::Value* static_field(const Field& field);
  ir::Value* field(const ir::Value* parent, const Field& field);

  Object object(const ir::Value* root) const { return objects_[root->bits].object; }
  const Class& klass(const ir::Value* root) const { return *roots_[root->bits].klass; }
  /// It is the same object in every launch.
  bool is_fixed(const ir::Value* root) const { return objects_[root->bits].is_fixed; }
  size_t size() const { return roots_.size(); }

 private:
  struct Binding {
    Object object;
    bool is_fixed;
  };

  ir::Value* read(Root root, Object holder, bool is_fixed);
  ir::Value* add(Root root, Binding binding);

  Heap& heap_;
  ir::Module& module_;
  std::vector<Root>& roots_;
  std::vector<Binding> objects_;
  std::map<std::pair<int, const void*>, ir::Value*> known_;
};

}  // namespace sunda::frontend
