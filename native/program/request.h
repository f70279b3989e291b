#pragma once
#include <map>
#include <set>
#include <vector>

#include "program/program.h"

namespace sunda {

/// What earlier launches of a site have taught.
struct Profile {
  std::map<Position, std::vector<const Class*>> receivers;
  std::set<Position> failed_hoists;
  std::set<Position> frequent_throws;
  /// Atomic updates that take a lock. The compiler finds these by itself.
  std::set<Position> locks;
};

struct Request {
  /// A java.util.stream.SundaJob. The program is its `item(long)`.
  Object job = nullptr;
  /// The lanes fold their values in encounter order, unless the operator is seen to commute.
  bool ordered = false;
  /// For tests: every guard and resumable point is an exit for some items.
  bool force_exits = false;
  Profile profile;
};

}  // namespace sunda
