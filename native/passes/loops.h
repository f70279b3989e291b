#pragma once
#include <optional>
#include <set>

#include "ir/ir.h"

namespace sunda::passes {

/// A loop as the front end builds them: one way in, one way back.
class Loop {
 public:
  Loop(const Graph& graph, ir::Block& header) : graph_(graph), header_(header) {}

  /// `for (int counter = first; counter predicate limit; counter += step)`, which may also end
  /// early.
  struct Count {
    ir::Value *first, *limit;
    ir::Predicate predicate;
    int64_t step;
    ir::Block* body;  ///< Where the test leads when it passes.
  };

  ir::Block& preheader() const { return *header_.predecessors[0]; }
  bool contains(const ir::Block& block) const { return graph_.contains(header_.id, block.id); }
  bool is_invariant(const ir::Value* value) const {
    return value->is_floating() || !contains(*value->block);
  }
  /// Whether the block is in this loop, and in none inside it.
  bool owns(const ir::Block& block) const { return graph_.loop_of(block.id) == header_.id; }
  /// In the function's order, those of inner loops included.
  std::vector<ir::Block*> blocks(const ir::Function& function) const;
  /// Whether every complete iteration runs the block, and just once.
  bool always_runs(const ir::Block& block) const {
    return owns(block) && graph_.dominates(block.id, header_.predecessors[1]->id);
  }
  /// Where the front end lets the JVM take over just before the loop. It may be null.
  ir::Exit* resume_point() const;
  /// What each iteration adds to an int or long phi of the header: the operand, and 1 or -1 for its
  /// sign.
  std::optional<std::pair<ir::Value*, int>> increment_of(const ir::Value* phi) const;
  std::optional<Count> count(const ir::Function& function) const;
  /// By the branch that ends a block which always runs.
  std::optional<Count> count_by(const ir::Block& test) const;

 private:
  const Graph& graph_;
  ir::Block& header_;
};

/// What a loop, with those inside it, does that keeps loads from moving out.
class LoopEffects {
 public:
  LoopEffects(const ir::Function& function, const Loop& loop);

  /// A load through null is harmless, but one from an object of the wrong class is not.
  bool lets_move(const ir::Value& load) const;

 private:
  std::vector<const ir::Value*> writes_;
  std::set<const ir::Value*> tested_;
  bool synchronises_ = false;
};

}  // namespace sunda::passes
