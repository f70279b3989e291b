#include "frontend/identities.h"

#include <map>
#include <vector>

namespace sunda::frontend {
namespace {

using ir::Op;
using ir::Value;

/// Which references may be the same, because one flows into the other.
class Webs {
 public:
  explicit Webs(int values) : parents_(values) {
    for (int id = 0; id < values; id++) parents_[id] = id;
  }

  int find(int node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  void join(int node, const Value& value) {
    const bool is_shared = value.is_floating() && !value.is(Op::kParameter);
    if (value.type == Kind::kRef && !is_shared) parents_[find(value.id)] = find(node);
  }

  int add() {
    parents_.push_back(static_cast<int>(parents_.size()));
    return parents_.back();
  }

  int parameter(const ir::Function* function, int64_t index) { return port(function, index); }
  int result(const ir::Function* function, int64_t index) { return port(function, -1 - index); }

 private:
  int port(const ir::Function* function, int64_t index) {
    const auto [entry, is_new] = ports_.try_emplace({function, index});
    if (is_new) entry->second = add();
    return entry->second;
  }

  std::vector<int> parents_;
  std::map<std::pair<const ir::Function*, int64_t>, int> ports_;
};

/// Joins each operand to where it flows, or else to `observed`.
void connect(Webs& webs, int observed, const ir::Function& function, bool is_item, Value& value) {
  const bool tests_null = value.is(Op::kCompare) && value.args[1]->is_const(0);
  if (value.is(Op::kResult)) webs.join(webs.result(value.args[0]->callee, value.bits), value);
  int64_t index = 0;
  value.for_each_use([&](const Value* use) {
    const int64_t k = index++;
    if (use->is(Op::kParameter)) webs.join(webs.parameter(&function, use->bits), *use);
    const bool is_saved = k >= std::ssize(value.args);
    if (value.is(Op::kPhi) || value.is(Op::kSelect)) {
      webs.join(value.id, *use);
    } else if (value.is(Op::kCall) && !is_saved) {
      webs.join(webs.parameter(value.callee, k), *use);
    } else if (value.is(Op::kReturn) && !is_item) {
      webs.join(webs.result(&function, k), *use);
    } else if (!tests_null) {
      webs.join(observed, *use);
    }
  });
}

}  // namespace

void drop_needless_identities(ir::Module& module) {
  Webs webs(module.value_count);
  const int observed = webs.add();
  std::vector<Value*> values;
  for (const ir::Function& function : module.function_storage) {
    for (const ir::Block* block : function.blocks) {
      for (Value* value : block->values) {
        connect(webs, observed, function, &function == module.functions[0], *value);
        values.push_back(value);
      }
    }
  }
  Value* anonymous = module.floating(Op::kConst, Kind::kRef, -1);
  for (Value* value : values) {
    value->for_each_use([&](Value*& use) {
      if (use->is(Op::kIdentity) && webs.find(use->id) != webs.find(observed)) use = anonymous;
    });
  }
}

}  // namespace sunda::frontend
