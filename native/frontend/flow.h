#pragma once
#include <optional>
#include <vector>

#include "classfile/bytecode.h"
#include "support/graph.h"

namespace sunda::frontend {

/// What the parser needs to know ahead about one method's bytecode. What handlers read stays live,
/// for the frames that resume.
class Flow {
 public:
  struct Block {
    int begin = 0, end = 0;
    /// The `throw` that this block surely reaches, if any.
    std::optional<int> doom;
  };

  /// `reaches_handlers`: the graph has edges to the handlers that ignore their exception.
  Flow(const Code& code, bool reaches_handlers);

  const std::vector<Block>& blocks() const { return blocks_; }
  const Graph& graph() const { return graph_; }
  int block_at(int pc) const { return block_of_[pc]; }
  /// Whether the instruction at `pc`, or one after it, may read the local's present value.
  bool is_live(int pc, int local) const { return live_[pc * locals_ + local]; }
  bool ignores_exception(const Handler& handler) const;
  /// The locals that the loop with this header stores to.
  std::vector<int> assigned_in(int header) const;

 private:
  std::vector<std::vector<int>> find_blocks(bool reaches_handlers);
  void find_doom();
  std::vector<bool> find_liveness() const;

  const Code& code_;
  const size_t locals_;
  const std::vector<bool> live_;
  std::vector<Block> blocks_;
  std::vector<int> block_of_;
  Graph graph_;
};

}  // namespace sunda::frontend
