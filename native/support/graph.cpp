#include "support/graph.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace sunda {

Graph::Graph(const std::vector<std::vector<int>>& successors)
    : predecessors_(successors.size()),
      rank_(successors.size(), kNone),
      enter_(successors.size(), kNone),
      leave_(successors.size(), kNone),
      loop_(successors.size(), kNone),
      parent_(successors.size(), kNone) {
  find_order(successors);
  find_dominators();
  find_loops();
}

bool Graph::contains(int header, int node) const {
  int loop = loop_[node];
  while (loop != kNone && loop != header) loop = parent_[loop];
  return loop == header;
}

void Graph::find_order(const std::vector<std::vector<int>>& successors) {
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<int, size_t>> stack{{0, successors[0].size()}};
  seen[0] = true;
  while (!stack.empty()) {
    auto& [node, left] = stack.back();
    if (left == 0) {
      order_.push_back(node);
      stack.pop_back();
      continue;
    }
    const int next = successors[node][--left];
    predecessors_[next].push_back(node);
    if (!seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, successors[next].size());
    }
  }
  std::ranges::reverse(order_);
  for (size_t i = 0; i < order_.size(); i++) rank_[order_[i]] = static_cast<int>(i);
}

// Back edges cannot change the dominators of a reducible graph, so one sweep is enough.
void Graph::find_dominators() {
  dominator_.assign(rank_.size(), kNone);
  for (const int node : order_) {
    for (int other : predecessors_[node]) {
      if (rank_[other] >= rank_[node]) continue;
      int& common = dominator_[node];
      while (common != kNone && common != other) {
        int& later = rank_[common] > rank_[other] ? common : other;
        later = dominator_[later];
      }
      common = other;
    }
  }
  std::vector<int> size(rank_.size(), 1);
  for (const int node : order_ | std::views::drop(1) | std::views::reverse) {
    size[dominator_[node]] += size[node];
  }
  // Each subtree of the dominator tree gets an interval inside its parent's.
  for (const int node : order_) {
    enter_[node] =
        node == 0 ? 0
                  : std::exchange(leave_[dominator_[node]], leave_[dominator_[node]] + size[node]);
    leave_[node] = enter_[node] + 1;
  }
}

void Graph::find_loops() {
  for (const int header : order_ | std::views::reverse) {
    std::vector<int> work;
    for (const int latch : predecessors_[header]) {
      if (rank_[latch] < rank_[header]) continue;
      if (!dominates(header, latch)) {
        reducible_ = false;
        return;
      }
      loop_[header] = header;
      work.push_back(latch);
    }
    while (!work.empty()) {
      int node = work.back();
      work.pop_back();
      if (loop_[node] == kNone) {
        loop_[node] = header;
      } else {
        node = loop_[node];
        while (parent_[node] != kNone) node = parent_[node];
        if (node == header) continue;
        parent_[node] = header;
      }
      work.insert(work.end(), predecessors_[node].begin(), predecessors_[node].end());
    }
  }
}

}  // namespace sunda
