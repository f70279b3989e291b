// A warp runs its instructions in order, and nothing moves across a branch. So a loop with checks,
// divisions or roots waits for each load and each result in turn, and a GPU with few warps idles.
//
// If the loop has no effects, several iterations run at once instead, as one block of code that
// merely notes whether any needed a rare path. If one did, the loop as it was runs them again.
#pragma once
#include "codegen/gpu/flat_body.h"

namespace sunda::codegen {

class Overlap {
 public:
  /// Nothing unless the loop suits. Requires: it is in simplified form.
  static std::optional<Overlap> plan(llvm::Loop& loop, llvm::LoopInfo& loops,
                                     llvm::ScalarEvolution& evolution);

  /// Leaves the analyses stale, though the plans for other innermost loops still hold.
  void apply() const;

 private:
  Overlap(llvm::Loop& loop, FlatBody body, llvm::Value* repeats)
      : loop_(&loop), body_(std::move(body)), repeats_(repeats) {}

  llvm::Loop* loop_;
  FlatBody body_;
  /// `LoopCount::repeats`. It follows the value if that is replaced.
  llvm::WeakTrackingVH repeats_;
};

}  // namespace sunda::codegen
