#pragma once
#include <llvm/IR/Instructions.h>

#include <map>

#include "codegen/kernel.h"
#include "ir/ir.h"

namespace sunda::lowering {

/// Tells LLVM which accesses cannot meet, and which memory never changes in a launch.
///
/// Each field is a region of its own. Elements of one kind are a region with two sorts of parts:
/// each root array, and the arrays that the kernel is known to have allocated.
class Aliasing {
 public:
  Aliasing(const Program& program, const Target& target, llvm::LLVMContext& context);

  /// Annotates `lowered`, a load or store for `access`.
  void describe(llvm::Instruction* lowered, const ir::Value& access) const;
  /// For a load of a class id, a length or the address of a dirty map.
  llvm::Value* describe_header(llvm::LoadInst* load) const;
  /// For a load of where an array's elements are, which a safepoint may change.
  llvm::Value* describe_array_address(llvm::LoadInst* load) const;
  /// For a store to a dirty map or an `observed` flag.
  void describe_mark(llvm::StoreInst* store) const;

  bool may_change(const ir::Value& access) const;
  /// Whether the kernel only ever makes atomic additions there, and ignores their results.
  bool is_only_added_to(const ir::Value& access) const;
  /// Whether one lane may load here a new object that another has stored. Such accesses must be
  /// ordered, or a racing item could see the object before its header.
  bool hands_over_objects(const ir::Value& access) const;

 private:
  /// The sort of region, and its number within that.
  using Name = std::pair<int, int64_t>;
  struct Region {
    llvm::MDNode *type = nullptr, *tag = nullptr;
    Region* whole = nullptr;
    /// These count what is done to the region's parts, and to its whole, as well.
    bool is_stored = false, is_replaced = false, is_shared = false, is_only_added_to = true;
    std::vector<Region*> parts;
  };

  Region& add_region(Name name, Region* whole = nullptr);
  Region& add_region_of(const ir::Value& access);
  void note(const ir::Value& value);
  static Name name_of(const ir::Value& access);

  const Program& program_;
  const Target& target_;
  llvm::MDNode* root_;
  std::map<Name, Region> regions_;
};

}  // namespace sunda::lowering
