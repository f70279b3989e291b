#include "codegen/form_choice.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/interval.h"
#include "passes/loops.h"
#include "support/settings.h"

namespace sunda::codegen {
namespace {

bool may_share_loops(const Program& program) { return !program.calls && program.scratch.empty(); }

/// Whether the item stores to an array in a loop that has checks or loops of its own, which LLVM
/// cannot vectorise. It spares most kernels an attempt at `Form::kByIteration`.
bool fills_arrays_intricately(const Program& program, const Proofs& proofs) {
  const ir::Function& item = *program.ir->functions[0];
  const Graph graph = item.graph();
  std::set<int> storing, intricate;
  for (const ir::Block* block : item.blocks) {
    const int loop = graph.loop_of(block->id);
    if (loop == Graph::kNone) continue;
    intricate.insert(graph.parent_loop(loop));
    for (const ir::Value* value : block->values) {
      if (value->is(ir::Op::kGuard) && !value->is_covered &&
          (proofs.facts[value->id] & kPasses) == 0)
        intricate.insert(loop);
      if (value->is(ir::Op::kStoreElement)) storing.insert({loop, graph.parent_loop(loop)});
    }
  }
  storing.erase(Graph::kNone);
  return std::ranges::any_of(storing, [&](int loop) { return intricate.contains(loop); });
}

bool passes_only_counters(const Graph& graph, ir::Block& header) {
  const passes::Loop loop(graph, header);
  return std::ranges::all_of(header.values, [&](const ir::Value* value) {
    return !value->is(ir::Op::kPhi) || loop.increment_of(value);
  });
}

/// Whether all the item's innermost loops are searches, which change nothing and may stop early.
/// Lanes that each have an item then wait for the longest search.
bool only_searches(const Program& program) {
  const ir::Function& item = *program.ir->functions[0];
  const Graph graph = item.graph();
  std::map<int, int> ways_out;
  std::set<int> outer, counting;
  for (ir::Block* block : item.blocks) {
    const int loop = graph.loop_of(block->id);
    if (loop == Graph::kNone) continue;
    if (std::ranges::any_of(block->values, &ir::Value::writes)) return false;
    outer.insert(graph.parent_loop(loop));
    if (block->id == loop && passes_only_counters(graph, *block)) counting.insert(loop);
    ways_out[loop] += static_cast<int>(std::ranges::count_if(
        block->successors, [&](const ir::Block* next) { return !graph.contains(loop, next->id); }));
  }
  return !ways_out.empty() && std::ranges::all_of(ways_out, [&](const auto& entry) {
    const auto [loop, exits] = entry;
    return outer.contains(loop) || (exits > 1 && counting.contains(loop));
  });
}

}  // namespace

std::vector<Form> forms_to_try(const Program& program, const Proofs& proofs, const Target& target) {
  if (!target.widen) return {Form::kByItem};
  if (target.form == Form::kByIteration) return {Form::kByIteration, Form::kDefiant};
  if (target.form != Form::kLikeliest) return {target.form};
  if (may_share_loops(program) &&
      (settings().test.by_iteration || fills_arrays_intricately(program, proofs))) {
    return {Form::kByIteration, Form::kByItem};
  }
  return {Form::kByItem};
}

std::optional<Form> rival_of(const Program& program, const Target& target, bool is_close_call) {
  if (target.form == Form::kByIteration) return Form::kByItem;
  if (target.widen && may_share_loops(program) && only_searches(program)) return Form::kByIteration;
  return is_close_call ? std::optional(Form::kDefiant) : std::nullopt;
}

}  // namespace sunda::codegen
