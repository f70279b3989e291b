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
/// are stale. In both ways of doing that, lane n runs iterations n, n + lanes, and so on.
class SharedLoop {
 public:
  SharedLoop(const IndependentLoop& independent, llvm::ScalarEvolution& evolution,
             bool is_tentative);

  void distribute(llvm::Value* lane, llvm::Value* lanes) const;

 private:
  struct Counter {
    llvm::PHINode* phi;
    llvm::Value *start, *step;
    bool no_signed_wrap;

    llvm::Value* steps(llvm::IRBuilder<>& builder, llvm::Value* count) const;
  };

  struct Output {
    IndependentLoop::Output accesses;
    llvm::Value *first, *step;
  };

  /// Changes the loop itself. After a conflict lane 0 runs all the iterations, in order.
  void distribute_in_place(llvm::Value* lane, llvm::Value* lanes) const;

  /// The lanes each try one iteration of a copy, and store only if none of them failed. If one did,
  /// or after a conflict, the loop as it was goes on from the first of those iterations.
  void distribute_tentatively(llvm::Value* lane, llvm::Value* lanes) const;
  llvm::BasicBlock* copy_iteration(llvm::ValueToValueMapTy& copies, llvm::BasicBlock* done,
                                   llvm::BasicBlock* failed) const;
  static void defer(const Output& output, llvm::ValueToValueMapTy& copies, llvm::Value* iteration,
                    llvm::IRBuilder<>& start, llvm::IRBuilder<>& commit);

  llvm::BasicBlock *preheader_, *header_, *latch_, *exit_;
  std::vector<llvm::BasicBlock*> blocks_;
  const bool is_tentative_;
  llvm::Value *last_iteration_, *conflict_;
  std::vector<Counter> counters_;
  std::vector<Output> outputs_;
  std::vector<IndependentLoop::Hazard> hazards_;
};

}  // namespace sunda::codegen
