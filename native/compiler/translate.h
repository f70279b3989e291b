#pragma once
#include <map>
#include <set>
#include <string>

#include "compiler/program.h"

namespace sunda {

/// What earlier launches of a site have taught.
struct Profile {
  std::map<Position, std::vector<const Class*>> receivers;
  std::set<Position> failed_hoists;
  std::set<Position> frequent_throws;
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

/// Turns bytecode into a program, guided by samples of the live objects. Needs no LLVM.
/// Throws Refusal past a limit, or if no item could finish and compiling again would not help.
Program translate(const Request& request, Heap& heap);

/// The IR as text. It covers all that code generation reads, and holds no addresses.
std::string to_string(const Program& program);

}  // namespace sunda
