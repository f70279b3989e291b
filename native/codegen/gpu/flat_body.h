// The usual way through one iteration of a loop, as code without branches.
#pragma once
#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "codegen/loop_facts.h"

namespace llvm {
class LoopInfo;
}

namespace sunda::codegen {

class FlatBody {
 public:
  /// What passes from one iteration to the next.
  struct State {
    /// For each phi in the loop's header.
    llvm::SmallVector<llvm::Value*> values;
    /// If one is false, some iteration may have needed a rare path, and the values mean nothing.
    llvm::SmallVector<llvm::Value*> checks;
  };

  /// Nothing if the usual way has an effect or an exit that is not counted, if it would waste much
  /// work on sides of branches that are not taken, or if it is no better than the loop's own code.
  static std::optional<FlatBody> analyse(llvm::Loop& loop, LoopCount count, llvm::LoopInfo& loops,
                                         llvm::ScalarEvolution& evolution);

  /// In instructions.
  size_t size() const { return size_; }

  /// Adds one iteration that the count allows. It stays within its arrays even after a check has
  /// failed, and waits for the one before only where it needs that one's values.
  void build(llvm::IRBuilder<>& builder, State& state) const;

 private:
  class Iteration;

  FlatBody(const llvm::Loop& loop, LoopCount count) : loop_(&loop), count_(std::move(count)) {}

  bool is_usual(const llvm::BasicBlock& from, unsigned successor) const;
  bool is_detour(const llvm::BranchInst& branch, unsigned successor) const;
  bool find_usual_blocks(llvm::Loop& loop, llvm::LoopInfo& loops);
  bool always_runs(const llvm::BasicBlock& block) const;
  bool is_worthwhile();

  const llvm::Loop* loop_;
  LoopCount count_;
  /// In reverse postorder.
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::SmallPtrSet<const llvm::PHINode*, 8> counters_;
  /// A guess at how often each block runs.
  llvm::DenseMap<const llvm::BasicBlock*, double> odds_;
  size_t size_ = 0;
};

}  // namespace sunda::codegen
