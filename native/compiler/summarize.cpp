#include "compiler/summarize.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/atomics.h"
#include "device_code/abi.h"
#include "support/index_in.h"
#include "support/refusal.h"

namespace sunda {
namespace {

using ir::Atomic;
using ir::Op;
using ir::Value;

void require_at_most(size_t count, size_t limit, std::string_view things) {
  if (count > limit) throw Refusal(fmt::format("the stream's code has over {} {}", limit, things));
}

/// The JVM does not see a resumed frame, so it could not tell who makes such a call.
void require_resumable(const Method& method) {
  if (method.owner->is_jdk) return;
  for (const Instruction& call : method.code()->instructions) {
    const bool calls = call.op == Bytecode::kInvokeVirtual || call.op == Bytecode::kInvokeStatic;
    if (calls && method.pool().looks_at_caller(call.operand)) {
      throw Refusal(
          fmt::format("{}:{} uses reflection or walks the stack, in a method that could leave the "
                      "device after a side effect",
                      method.owner->source_file, call.line));
    }
  }
}

bool reads_arrays_in_loop(const ir::Function& function) {
  const Graph graph = function.graph();
  return std::ranges::any_of(function.blocks, [&](const ir::Block* block) {
    return graph.loop_of(block->id) != Graph::kNone &&
           std::ranges::count(block->values, Op::kLoadElement, &Value::op) != 0;
  });
}

std::optional<RowLength> find_row_length(const ir::Function& item) {
  if (!reads_arrays_in_loop(item)) return std::nullopt;
  for (const ir::Block* block : item.blocks) {
    for (const Value* value : block->values) {
      if (!value->is_integer() || !(value->is(Op::kDiv) || value->is(Op::kRem))) continue;
      const Value *dividend = value->args[0], *divisor = value->args[1];
      if (!(dividend->is(Op::kConvert) ? dividend->args[0] : dividend)->is(Op::kItem)) continue;
      if (divisor->is(Op::kRoot)) return RowLength{.root = static_cast<int>(divisor->bits)};
      if (divisor->is_const()) return RowLength{.constant = divisor->bits};
    }
  }
  return std::nullopt;
}

class Summarizer {
 public:
  Summarizer(ir::Module& module, Program& program)
      : module_(module), program_(program), layout_(program.layout) {}

  void run() {
    renumber();
    module_.for_each_value([&](Value& value) { visit(value); });
    finish();
  }

 private:
  void renumber() {
    for (Value& value : module_.value_storage) value.id = -1;
    int next = 0;
    module_.for_each_value([&](Value& value) { value.id = next++; });
    module_.for_each_value([&](Value& value) {
      value.for_each_use([&](Value* use) {
        if (use->id < 0) use->id = next++;
      });
    });
    module_.value_count = next;
  }

  void visit(Value& value) {
    const bool on_root_array =
        (value.is_element_access() || value.is(Op::kLength)) && value.args[0]->is(Op::kRoot);
    value.for_each_use([&](Value*& use) {
      if (!on_root_array || &use != value.args.data()) visit_operand(*use);
    });
    if (value.exit != nullptr) visit_exit(*value.exit);
    if (value.field != nullptr) {
      value.bits = index_in(layout_.fields, {.field = value.field}, &FieldSlot::field);
      note(layout_.fields[value.bits].access, value);
    } else if (on_root_array) {
      visit_root_array(value);
    } else if (value.is_element_access()) {
      note(layout_.elements[static_cast<int>(value.kind)], value);
    } else if (value.is(Op::kIsSubtype)) {
      value.bits = index_in(layout_.tested, value.klass);
    }
    program_.allocates |= value.is(Op::kNew) || value.is(Op::kNewArray);
    if (value.is(Op::kCall)) {
      program_.calls = true;
      if (value.callee->has_effects) program_.records_per_item = abi::kMaxCallsWithEffects + 1;
    }
  }

  void visit_operand(Value& operand) {
    if (operand.is(Op::kRoot)) {
      add_input(operand, operand.type == Kind::kRef ? Input::Part::kHandle : Input::Part::kValue);
    } else if (operand.is(Op::kConst) && operand.klass != nullptr) {
      operand.bits = index_in(layout_.classes, operand.klass) + 1;
    }
  }

  void visit_root_array(Value& access) {
    const Value& array = *access.args[0];
    add_input(array, Input::Part::kValue);
    if (access.is(Op::kLength)) return;
    access.bits =
        index_in(program_.arrays, {.root = static_cast<int>(array.bits)}, &ArrayUse::root);
    note(program_.arrays[access.bits].access, access);
    add_input(array, Input::Part::kData);
    if (access.is(Op::kStoreElement) && access.kind != Kind::kRef)
      add_input(array, Input::Part::kDirty);
    // The flag that says that a value was observed is in the array's header.
    if (access.is(Op::kAtomic)) add_input(array, Input::Part::kHandle);
  }

  void add_input(const Value& root, Input::Part part) {
    index_in(program_.inputs, {static_cast<int>(root.bits), part},
             [](const Input& input) { return std::pair(input.root, input.part); });
  }

  void visit_exit(ir::Exit& exit) {
    if (exit.id >= 0) return;
    exit.id = static_cast<int>(program_.exits.size());
    program_.exits.push_back(exit.point);
    for (const SavedFrame& frame : exit.point.frames) {
      if (resumed_.insert(frame.position.method).second) require_resumable(*frame.position.method);
    }
    saved_words_ = std::max(saved_words_, exit.saved.size());
    if (exit.awaited != nullptr) index_in(program_.awaited, exit.awaited);
  }

  void note(Access& access, const Value& value) {
    if (value.atomic == Atomic::kCompareExchange && value.kind == Kind::kRef)
      layout_.compared.push_back(nullptr);
    if (value.is_local) return;
    access.read |= !value.writes() || value.is(Op::kAtomic);
    access.written |= value.writes();
    access.atomic |= value.writes() && value.is(Op::kAtomic);
    access.ordered |= value.is(Op::kAtomic);
    if (value.writes() && value.kind == Kind::kRef) stores_references_ = true;
  }

  void finish() {
    plan_atomics(module_, program_);
    program_.row_length = find_row_length(*module_.functions[0]);
    program_.publishes = program_.allocates && stores_references_;
    program_.record_words =
        abi::kRecordHeaderWords + static_cast<int>(std::max(saved_words_, program_.carried.size()));
    require_at_most(program_.inputs.size(), abi::kMaxInputs, "shared values");
    require_at_most(program_.exits.size(), UINT16_MAX - 1, "checks");
    require_at_most(program_.carried.size(), abi::kMaxCarried, "carried values");
    require_at_most(layout_.tested.size(), 64, "type tests");
    for (const FieldSlot& slot : layout_.fields) {
      require_at_most(layout_.offset_of(*slot.field), abi::kNullBytes - sizeof(int64_t),
                      "bytes of fields in one object");
    }
  }

  ir::Module& module_;
  Program& program_;
  ImageLayout& layout_;
  std::set<const Method*> resumed_;
  size_t saved_words_ = 0;
  bool stores_references_ = false;
};

}  // namespace

void summarize(ir::Module& module, Program& program) { Summarizer(module, program).run(); }

}  // namespace sunda
