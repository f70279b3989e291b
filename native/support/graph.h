#pragma once
#include <vector>

namespace sunda {

/// Order, dominators and natural loops of a control-flow graph whose entry is node 0.
class Graph {
 public:
  static constexpr int kNone = -1;

  explicit Graph(const std::vector<std::vector<int>>& successors);

  /// The reachable nodes in reverse postorder.
  const std::vector<int>& order() const { return order_; }
  bool is_reducible() const { return reducible_; }
  bool dominates(int a, int b) const { return enter_[a] <= enter_[b] && enter_[b] < leave_[a]; }

  /// The nearest one. Not for the entry.
  int dominator_of(int node) const { return dominator_[node]; }

  /// A loop is named by its header. This is the innermost one around `node`, or kNone.
  int loop_of(int node) const { return loop_[node]; }
  bool is_header(int node) const { return loop_[node] == node; }
  int parent_loop(int header) const { return parent_[header]; }
  bool contains(int header, int node) const;

 private:
  void find_order(const std::vector<std::vector<int>>& successors);
  void find_dominators();
  void find_loops();

  std::vector<std::vector<int>> predecessors_;
  std::vector<int> order_, rank_, dominator_, enter_, leave_, loop_, parent_;
  bool reducible_ = true;
};

}  // namespace sunda
