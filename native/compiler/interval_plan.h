#pragma once
#include <optional>
#include <vector>

#include "ir/ir.h"
#include "program/program.h"

namespace sunda {

/// The part of a program that bears on its guards, indices and loops, arranged so that
/// `footprint_of` can run it on intervals quickly. A *slot* is an index into `steps`.
class IntervalPlan {
 public:
  /// `value predicate other` holds wherever this applies.
  struct Condition {
    ir::Predicate predicate;
    int other;
  };
  /// A value where it is used, with what the branches and guards on the way there say of it.
  struct Operand {
    int slot = -1;
    std::vector<Condition> conditions = {};
  };
  struct Step {
    const ir::Value* value;
    /// None if the value can be anything of its kind.
    std::vector<Operand> operands = {};
  };
  struct Guard {
    const ir::Value* value;
    int condition;
  };
  struct Access {
    const ir::Value* value;
    std::optional<Operand> index = {};  ///< Unknown in a callee.
  };
  struct Loop {
    int parent = -1;  ///< Comes before it in `loops`; -1 for none.
    const ir::Value* poll = nullptr;
    int size = 0;  ///< Of its own blocks, in rough operations.
    /// If it counts: from where, to where, and how fast.
    int first = -1, limit = -1;
    int64_t step = 0;
    ir::Predicate predicate = ir::Predicate::kLt;
    /// It is innermost, and each trip goes on to another element of an array.
    bool sweeps_array = false;
  };
  /// Stores whose index is the item plus a value of the roots, one of which every item makes.
  struct DenseStores {
    std::vector<const ir::Value*> stores;
    /// What can end an item after one of them.
    std::vector<const ir::Value*> later_exits;
  };

  IntervalPlan(const ir::Module& module, const Program& program);

  /// Definitions come before uses, but for the back edges of phis.
  std::vector<Step> steps;
  std::vector<Guard> guards;
  std::vector<Access> accesses;
  std::vector<Loop> loops;
  int size_outside_loops = 0;
  /// For each of `Program::arrays`; with no stores if it cannot be dense.
  std::vector<DenseStores> dense;
  /// Every value that has an exit.
  std::vector<const ir::Value*> exits;
};

}  // namespace sunda
