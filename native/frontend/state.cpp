#include "frontend/state.h"

#include <algorithm>

namespace sunda::frontend {

void Frame::drop_dead_locals() {
  for (int local = 0; local < std::ssize(locals); local++) {
    if (!flow->is_live(pc, local)) locals[local] = nullptr;
  }
}

void State::replace(Value* old_value, Value* new_value) {
  for_each_slot([&](Value*& slot) {
    if (slot == old_value) slot = new_value;
  });
  for (auto& [name, object] : objects) std::ranges::replace(object.values, old_value, new_value);
}

std::map<Value*, int, ById> State::count_references() {
  std::map<Value*, int, ById> counts;
  std::vector<Value*> work;
  for_each_slot([&](Value* slot) { work.push_back(slot); });
  while (!work.empty()) {
    Value* value = work.back();
    work.pop_back();
    if (value == nullptr || value->type != Type::kRef) continue;
    if (++counts[value] == 1 && value->is(Op::kVirtual)) {
      const auto& values = objects.at(value).values;
      work.insert(work.end(), values.begin(), values.end());
    }
  }
  return counts;
}

void State::tidy() {
  frames.back().drop_dead_locals();
  const auto reached = count_references();
  const auto is_unreached = [&](const auto& entry) { return !reached.contains(entry.first); };
  std::erase_if(objects, is_unreached);
  std::erase_if(refinements, is_unreached);
}

}  // namespace sunda::frontend
