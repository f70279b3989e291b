#pragma once
#include <map>

#include "codegen/lowering/emitter.h"

namespace sunda::lowering {

/// Where the elements of one function's primitive arrays are.
///
/// Each address is read as soon as its array is known, since LLVM would not move that load out of a
/// loop, and is read again after a safepoint. It lives in a variable, which LLVM makes a register.
class ArrayAddresses {
 public:
  /// For a builder that stands in the entry block, with the parameters defined.
  ArrayAddresses(Emitter& b, const ir::Function& function);

  /// Call it for each value of a block, once all that block's phis are made.
  void define(const ir::Value& value);
  /// Call it where arrays may have moved, which is at `safepoint`.
  void reload(const ir::Value& safepoint);
  llvm::Value* of(const ir::Value& array);
  /// `abi::ArrayHeader::dirty`, of an array that is no root.
  llvm::Value* dirty_of(const ir::Value& array) const { return arrays_.at(array.id).dirty; }

  /// Others have their elements right after their header.
  static bool is_needed_by(const ir::Value& access) {
    return access.is_element_access() &&
           (access.args[0]->is(ir::Op::kRoot) || (!access.is_local && access.kind != Kind::kRef));
  }

 private:
  struct Array {
    const ir::Value* value;
    llvm::AllocaInst* address;
    llvm::Value* dirty = nullptr;
  };

  void read(Array& array);

  Emitter& b_;
  const Graph graph_;
  std::map<int, Array> arrays_;
};

}  // namespace sunda::lowering
