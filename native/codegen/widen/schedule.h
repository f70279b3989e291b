// The order in which a group visits blocks, and where its other lanes wait meanwhile.
//
// A group always runs the earliest block at which it has lanes. So a branch on which the lanes
// agree stays a branch, and one on which they differ becomes "one side, then the other". This is
// partial linearisation (Moll and Hack, 2018), with loops treated like any other blocks.
#pragma once
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <optional>
#include <vector>

namespace sunda::codegen::widening {

/// The successor that `block`'s two-way branch almost never takes, if it has one.
llvm::BasicBlock* unlikely_successor(const llvm::BasicBlock& block);

/// Whether `Schedule` can order `function`: it is reducible, and all its loops have exits.
bool can_schedule(llvm::Function& function);

/// Positions in a schedule, ascending.
using Positions = llvm::SmallVector<unsigned, 4>;

struct Step {
  llvm::BasicBlock* block = nullptr;
  /// Only lanes that ran this block reach the steps from here up to `end`.
  unsigned end = 0;
  /// An earlier step that exactly the same lanes run.
  std::optional<unsigned> same_lanes_as;
  bool cold = false;
  /// The later steps at which other lanes may be waiting while this one runs.
  Positions waiting;
  /// Lanes may arrive by different edges, or in different iterations, and then run together.
  bool reunites = false;
};

class Schedule {
 public:
  /// Reshapes `function`, keeping its meaning: it gets one return, each loop gets a preheader and
  /// an empty latch, and values leave loops only through phis.
  explicit Schedule(llvm::Function& function);

  /// Recomputes `waiting` and `reunites`, given the blocks at whose end lanes may part.
  void route(llvm::function_ref<bool(const llvm::BasicBlock&)> diverges);

  /// Every edge leads forward, but for the one from a loop's last step to its first.
  const std::vector<Step>& steps() const { return steps_; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.lookup(block); }
  const Step& step(const llvm::BasicBlock* block) const { return steps_[position(block)]; }

  /// A loop includes the cold blocks by which lanes leave it, so that they run at once.
  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  using Children = llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*, 2>>;

  void adopt_cold_exits(llvm::ArrayRef<llvm::BasicBlock*> order);
  llvm::BasicBlock* parent(const llvm::BasicBlock* block) const;
  void place(llvm::BasicBlock* block, const Children& children);
  std::optional<unsigned> find_same_lanes(unsigned at) const;
  void find_cold_steps();
  void route_from(unsigned at, bool diverges);
  void proceed(Positions waiting, llvm::ArrayRef<unsigned> targets);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<Step> steps_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

}  // namespace sunda::codegen::widening
