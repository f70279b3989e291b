#pragma once
#include <map>

#include "codegen/lowering/array_addresses.h"

namespace sunda::lowering {

/// The points in one function where a kernel lets the collector run, and its arrays may move.
///
/// A loop whose iterations are to be shared cannot have its addresses change. Its poll leaves it
/// instead, and starts it again from the same iteration.
class Polls {
 public:
  Polls(Emitter& b, ArrayAddresses& addresses, const ir::Function& function)
      : b_(b), addresses_(addresses), graph_(function.graph()) {}

  void lower(const ir::Value& poll);
  /// Call it for each block, after its phis.
  void enter(const ir::Block& block);
  /// Call it once the phis have their operands. These are the first and last LLVM block of each.
  void finish(llvm::ArrayRef<llvm::BasicBlock*> starts, llvm::ArrayRef<llvm::BasicBlock*> ends);

 private:
  struct Restart {
    const ir::Value* poll;
    llvm::BasicBlock* paused = nullptr;
  };

  const ir::Block* body_after(const ir::Block& header) const;
  llvm::Value* must_pause();
  void pause(const ir::Value& poll);

  Emitter& b_;
  ArrayAddresses& addresses_;
  const Graph graph_;
  /// By the first block of the loop's body.
  std::map<int, Restart> restarts_;
};

}  // namespace sunda::lowering
