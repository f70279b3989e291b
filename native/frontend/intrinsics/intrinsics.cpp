#include "frontend/intrinsics/intrinsics.h"

#include "frontend/calls.h"
#include "frontend/intrinsics/class_access.h"
#include "frontend/intrinsics/raw_access.h"
#include "frontend/intrinsics/table.h"

namespace sunda::frontend {
namespace intrinsics {
namespace {

Table make_table() {
  Table table;
  for (const auto add : {add_arrays, add_concurrency, add_math, add_objects, add_text}) add(table);
  return table;
}

}  // namespace

bool stand_in(const Call& call) {
  call_stand_in(call.path, call.detail, call.method.descriptor);
  return true;
}

}  // namespace intrinsics

bool call_intrinsic(Path& path, const Method& method) {
  if (!method.owner->is_jdk) return false;
  static const auto& table = *new intrinsics::Table(intrinsics::make_table());
  const auto found = table.find(method.owner->name + '.' + method.name);
  if (found == table.end()) return call_raw_access(path, method) || call_on_class(path, method);
  return found->second.handler({path, method, found->second.detail});
}

}  // namespace sunda::frontend
