#include "codegen/kernel.h"

#include <algorithm>
#include <map>
#include <set>

#include "codegen/compile.h"
#include "codegen/dump.h"
#include "codegen/lowering/lower.h"
#include "compiler/interval.h"
#include "compiler/translate.h"
#include "ir/ir.h"
#include "support/settings.h"

namespace sunda {
namespace {

constexpr Target kTypicalGpu = {.machine = Target::Machine::kNvptx, .compute_capability = 90};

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

bool passes_only_counters(const ir::Block& header) {
  return std::ranges::all_of(header.values, [](const ir::Value* value) {
    if (!value->is(ir::Op::kPhi)) return true;
    const ir::Value* next = value->args.back();
    return value->is_integer() && (next->is(ir::Op::kAdd) || next->is(ir::Op::kSub)) &&
           std::ranges::count(next->args, value) == 1;
  });
}

/// Whether all the item's innermost loops are searches, which change nothing and may stop early.
/// Lanes that each have an item then wait for the longest search.
bool only_searches(const Program& program) {
  const ir::Function& item = *program.ir->functions[0];
  const Graph graph = item.graph();
  std::map<int, int> ways_out;
  std::set<int> outer, counting;
  for (const ir::Block* block : item.blocks) {
    const int loop = graph.loop_of(block->id);
    if (loop == Graph::kNone) continue;
    if (std::ranges::any_of(block->values, &ir::Value::writes)) return false;
    outer.insert(graph.parent_loop(loop));
    if (block->id == loop && passes_only_counters(*block)) counting.insert(loop);
    ways_out[loop] += static_cast<int>(std::ranges::count_if(
        block->successors, [&](const ir::Block* next) { return !graph.contains(loop, next->id); }));
  }
  return !ways_out.empty() && std::ranges::all_of(ways_out, [&](const auto& entry) {
    const auto [loop, exits] = entry;
    return outer.contains(loop) || (exits > 1 && counting.contains(loop));
  });
}

Kernel generate(const Program& program, const Proofs& proofs, const Target& target,
                const codegen::Dump& dump) {
  Kernel kernel{.target = target, .assumed = proofs, .traits = traits_of(program, proofs)};
  // Tiles are not claimed in order, so nothing may need to end the launch early.
  kernel.may_tile = program.row_length && !target.widen && !kernel.traits.can_exit &&
                    !program.allocates && program.carried.empty();
  codegen::MachineCode code =
      codegen::compile([&](llvm::Module& module) { lower(program, kernel, module); }, target,
                       program.inputs.size(), dump);
  kernel.code = std::move(code.bytes);
  kernel.lanes = code.lanes;
  kernel.shares_loops = code.shares_loops;
  if (target.form == Form::kByIteration) {
    kernel.rival = Form::kByItem;
  } else if (target.widen && may_share_loops(program) && only_searches(program)) {
    kernel.rival = Form::kByIteration;
  } else if (code.is_close_call) {
    kernel.rival = Form::kDefiant;
  }
  return kernel;
}

}  // namespace

Kernel generate(const Program& program, const Proofs& proofs, const Target& target) {
  const codegen::Dump dump;
  if (dump.enabled()) {
    dump.write("ir", to_string(program));
    // What `sim` stands in for, so that PTX can be read and assembled without a GPU.
    if (target == Target{}) generate(program, proofs, kTypicalGpu, dump);
  }
  Target chosen = target;
  if (target.widen && target.form == Form::kLikeliest) {
    if (may_share_loops(program) &&
        (settings().test.by_iteration || fills_arrays_intricately(program, proofs))) {
      chosen.form = Form::kByIteration;
      Kernel kernel = generate(program, proofs, chosen, dump);
      if (!kernel.code.empty()) return kernel;
    }
    chosen.form = Form::kByItem;
  }
  Kernel kernel = generate(program, proofs, chosen, dump);
  if (!kernel.code.empty()) return kernel;
  // The rival's loops could not be shared after all.
  chosen.form = Form::kDefiant;
  return generate(program, proofs, chosen, dump);
}

}  // namespace sunda
