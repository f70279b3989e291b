#include "compiler/translate.h"

#include <fmt/format.h>

#include "compiler/interval_plan.h"
#include "compiler/summarize.h"
#include "frontend/frontend.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "passes/cache_inputs.h"
#include "passes/commutativity.h"
#include "passes/hoist_checks.h"
#include "passes/locks.h"
#include "passes/merge_reads.h"
#include "passes/scratch_arrays.h"
#include "passes/simplify.h"

namespace sunda {
namespace {

std::string to_string(Access access) {
  return fmt::format("{}{}{}", access.read ? "r" : "-", access.written ? "w" : "-",
                     access.atomic ? "a" : "-");
}

std::string to_string(const ImageLayout& layout) {
  std::string text;
  for (const FieldSlot& slot : layout.fields) {
    text += fmt::format("field {} {} at {}\n", ir::to_string(*slot.field), to_string(slot.access),
                        layout.offset_of(*slot.field));
  }
  for (int kind = 0; kind < kKindCount; kind++) {
    if (!layout.elements[kind].any()) continue;
    text += fmt::format("elements {} {}\n", name_of(static_cast<Kind>(kind)),
                        to_string(layout.elements[kind]));
  }
  for (size_t k = 0; k < layout.classes.size(); k++) {
    text += fmt::format("class{} {} of {} bytes\n", k + 1, ir::stable_name(*layout.classes[k]),
                        layout.shape_of(*layout.classes[k]).bytes);
  }
  return text;
}

/// Each pass but the last makes an exit of at least one more place.
std::unique_ptr<ir::Module> parse_with_exits_at_locks(Request request, Heap& heap,
                                                      Program& program) {
  for (;;) {
    std::unique_ptr<ir::Module> module = frontend::parse(request, heap, program);
    passes::simplify(*module);
    const std::set<Position> locks = passes::find_locks(*module);
    if (locks.empty()) return module;
    request.profile.locks.insert(locks.begin(), locks.end());
  }
}

}  // namespace

Program translate(const Request& request, Heap& heap) {
  Program program;
  std::unique_ptr<ir::Module> module = parse_with_exits_at_locks(request, heap, program);
  passes::merge_reads(*module);
  passes::hoist_checks(*module, request.profile.failed_hoists);
  program.scratch = passes::cache_inputs(*module, request.profile.failed_hoists);
  passes::remove_needless_spin_checks(*module);
  passes::remove_dead_code(*module);  // Not sooner: hoisting needs the guards that cannot fail.
  passes::move_arrays_to_scratch(*module, request.profile.failed_hoists, program.scratch);
  passes::remove_dead_code(*module);
  ir::verify(*module);

  program.ordered = request.ordered && !passes::fold_commutes(*module, program.carried);
  summarize(*module, program);
  program.intervals = std::make_shared<IntervalPlan>(*module, program);
  program.ir = std::move(module);
  return program;
}

std::string to_string(const Program& program) {
  constexpr std::array kPartNames = {"value", "handle", "data", "dirty"};
  std::string text = fmt::format("program{} with records of {} words\n",
                                 program.ordered ? " in order" : "", program.record_words);
  for (const Field* field : program.carried)
    text += fmt::format("carried {}\n", ir::to_string(*field));
  for (const Input& input : program.inputs) {
    const Root& root = program.roots[input.root];
    text +=
        fmt::format("input root{} {} {}\n", input.root, kPartNames[static_cast<int>(input.part)],
                    root.field != nullptr ? ir::to_string(*root.field) : "constant");
  }
  for (const ArrayUse& use : program.arrays)
    text += fmt::format("array root{} {}\n", use.root, to_string(use.access));
  for (const auto& [kind, length] : program.scratch)
    text += fmt::format("scratch {}[{}]\n", name_of(kind), length);
  return text + to_string(program.layout) + ir::to_string(*program.ir);
}

}  // namespace sunda
