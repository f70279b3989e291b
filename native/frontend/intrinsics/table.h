#pragma once
#include <string>
#include <unordered_map>

#include "frontend/path.h"

namespace sunda::frontend::intrinsics {

/// One call that is being replaced.
struct Call {
  Path& path;
  const Method& method;
  const char* detail;

  int count() const { return static_cast<int>(method.parameters.size()); }
  Value* argument(int index) const { return path.peek(count() - 1 - index); }

  bool give(Value* result) const {
    path.drop(count());
    if (result != nullptr) path.push(result);
    return true;
  }
};

struct Intrinsic {
  /// False, having done nothing, if it is not for this overload or these arguments.
  bool (*handler)(const Call&);
  const char* detail = nullptr;
};

/// By "package/Class.method".
using Table = std::unordered_map<std::string, Intrinsic>;

/// `detail` is the name in SundaLibrary.
bool stand_in(const Call& call);

void add_arrays(Table& table);
void add_concurrency(Table& table);
void add_math(Table& table);
void add_objects(Table& table);
void add_text(Table& table);

}  // namespace sunda::frontend::intrinsics
