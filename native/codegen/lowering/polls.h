#pragma once
#include <map>
#include <set>

#include "codegen/lowering/array_addresses.h"

namespace sunda::lowering {

/// The points in one function where a kernel lets the collector run, and its arrays may move.
///
/// A loop whose iterations are to be shared cannot have its addresses change. Its poll leaves it
/// instead, and starts it again from the same iteration.
///
/// When some lanes of a vector pause, the arrays also move for those that are waiting in another
/// branch or after the loop. So they too read the addresses again, as they go on.
class Polls {
 public:
  Polls(Emitter& b, ArrayAddresses& addresses, const ir::Function& function);

  void lower(const ir::Value& poll);
  /// Call it for each block, after its phis.
  void enter(const ir::Block& block);
  /// And this before its terminator.
  void leave(const ir::Block& block);
  /// Call it once the phis have their operands. These are the first and last LLVM block of each.
  void finish(llvm::ArrayRef<llvm::BasicBlock*> starts, llvm::ArrayRef<llvm::BasicBlock*> ends);

 private:
  struct Restart {
    const ir::Value* poll;
    llvm::BasicBlock* paused = nullptr;
  };

  bool may_pause(const ir::Value& value) const;
  bool may_wait_through(const ir::Block& block, const ir::Block& pausing) const;
  const ir::Block* body_after(const ir::Block& header) const;
  llvm::Value* must_pause();
  void pause(const ir::Value& poll);

  Emitter& b_;
  ArrayAddresses& addresses_;
  const Graph graph_;
  /// By the first block of the loop's body.
  std::map<int, Restart> restarts_;
  /// Those before which lanes may wait while others pause.
  std::set<const ir::Block*> waited_for_;
};

}  // namespace sunda::lowering
