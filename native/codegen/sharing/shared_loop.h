// Deals out the iterations of an independent loop among the lanes of a group.
#pragma once
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "codegen/sharing/independence.h"

namespace sunda::codegen {

/// Calls one of the group's functions, which it declares to suit the arguments.
llvm::Value* call_group(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                        llvm::ArrayRef<llvm::Value*> arguments = {});

/// It has the loop's count and steps as values, so that it can change the loop once the analyses
/// are stale.
class SharedLoop {
 public:
  SharedLoop(const IndependentLoop& independent, llvm::ScalarEvolution& evolution);

  /// Whether an iteration is so short that a GPU's lane should have several under way.
  bool is_light() const { return is_light_; }

  /// Adjacent lanes try adjacent iterations, `turns` each, in copies of the body. They store only
  /// if none failed. If one did, or after a conflict, the loop as it was goes on from the first.
  void distribute(llvm::Value* lane, llvm::Value* lanes, int turns) const;

 private:
  struct Series {
    llvm::Value *first, *step;

    llvm::Value* at(llvm::IRBuilder<>& builder, llvm::Value* iteration) const;
  };

  class Dealer;

  llvm::BasicBlock *preheader_, *header_, *latch_;
  std::vector<llvm::BasicBlock*> blocks_;
  const bool is_tentative_;
  bool is_light_;
  llvm::Value* conflict_;
  /// Both are null if the loop has no count. Then only a try that fails ends the dealing.
  llvm::Value* last_iteration_ = nullptr;
  llvm::BasicBlock* exit_ = nullptr;
  std::vector<std::pair<llvm::PHINode*, Series>> counters_;
  std::vector<std::pair<IndependentLoop::Output, Series>> outputs_;
  /// The phis after the loop, with their values when it has run to its end.
  std::vector<std::pair<llvm::PHINode*, llvm::Value*>> results_;
  std::vector<IndependentLoop::Hazard> hazards_;
};

}  // namespace sunda::codegen
