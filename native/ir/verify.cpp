#include "ir/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/print.h"
#include "support/refusal.h"

namespace sunda::ir {
namespace {

class Verifier {
 public:
  Verifier(const Module& module, const Function& function)
      : function_(function),
        item_(module.functions[0]),
        graph_(function.graph()),
        place_(module.value_count, -1) {}

  void run() {
    if (graph_.order().size() != function_.blocks.size()) fail("has an unreachable block");
    if (!graph_.is_reducible()) fail("is irreducible");
    for (const Block* block : function_.blocks) {
      if (block->values.empty()) fail(fmt::format("has the empty block b{}", block->id));
      int place = 0;
      for (const Value* value : block->values) place_[value->id] = place++;
    }
    for (const Block* block : function_.blocks) {
      for (Value* value : block->values) {
        check_place(*block, *value);
        check_operands(*value);
        check_types(*value);
      }
    }
  }

 private:
  [[noreturn]] void fail(std::string_view fault) const {
    throw Refusal(fmt::format("Sunda's compiler is at fault: {} {}", function_.name, fault));
  }

  void require(bool holds, const Value& value, std::string_view fault) const {
    if (!holds) fail(fmt::format("b{} `{}` {}", value.block->id, to_string(value), fault));
  }

  void check_place(const Block& block, const Value& value) const {
    require(value.block == &block, value, "names another block");
    require(value.is_terminator() == (&value == block.terminator()), value, "is out of place");
    const int place = place_[value.id];
    require(!value.is(Op::kPhi) || place == 0 || block.values[place - 1]->is(Op::kPhi), value,
            "is not at the start");
    if (!value.is_terminator()) return;
    for (const Block* next : block.successors) {
      require(std::ranges::count(next->predecessors, &block) == 1, value, "has a one-sided edge");
    }
  }

  bool reaches(const Value& definition, const Block& block, int place) const {
    if (definition.is_floating()) return !definition.is(Op::kVirtual);
    if (place_[definition.id] < 0) return false;
    return definition.block == &block ? place_[definition.id] < place
                                      : graph_.dominates(definition.block->id, block.id);
  }

  void check_operands(Value& value) const {
    const bool exits =
        (value.is(Op::kGuard) && !value.is_covered) || value.is(Op::kCall) || value.is(Op::kExit);
    require(exits == (value.exit != nullptr), value, "is wrong about its exit");
    if (!value.is(Op::kPhi)) {
      value.for_each_use([&](const Value* use) {
        require(reaches(*use, *value.block, place_[value.id]), value, "precedes an operand");
      });
      return;
    }
    const auto& predecessors = value.block->predecessors;
    require(value.args.size() == predecessors.size(), value, "misses a predecessor");
    for (size_t i = 0; i < predecessors.size(); i++) {
      require(reaches(*value.args[i], *predecessors[i], INT32_MAX), value, "precedes an operand");
    }
  }

  void check_types(const Value& value) const {
    const auto expect = [&](size_t index, Type type) {
      require(value.args[index]->type == type, value, "has an operand of the wrong type");
    };
    if (value.is(Op::kGuard) || value.is(Op::kBranch) || value.is(Op::kSelect)) {
      expect(0, Type::kBoolean);
    }
    if (value.is(Op::kCompare) || value.is(Op::kOrder)) expect(1, value.args[0]->type);
    if (value.is(Op::kCall) || (value.is(Op::kReturn) && &function_ != item_)) {
      const auto& types = value.is(Op::kCall) ? value.callee->parameters : function_.results;
      require(types.size() == value.args.size(), value, "has the wrong number of operands");
      for (size_t i = 0; i < types.size(); i++) expect(i, types[i]);
    }
    if (value.is_element_access()) expect(1, Type::kInt);
    const bool shifts = value.op >= Op::kShl && value.op <= Op::kUshr;
    if (value.is(Op::kPhi) || (value.op >= Op::kAdd && value.op <= Op::kMax)) {
      for (size_t i = 0; i < value.args.size(); i++) {
        expect(i, shifts && i == 1 ? Type::kInt : value.type);
      }
    }
  }

  const Function& function_;
  const Function* item_;
  Graph graph_;
  std::vector<int> place_;
};

}  // namespace

void verify(const Module& module) {
  for (const Function* function : module.functions) Verifier(module, *function).run();
}

}  // namespace sunda::ir
