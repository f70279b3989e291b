#include "codegen/kernel.h"

#include <algorithm>
#include <set>

#include "codegen/compile.h"
#include "codegen/dump.h"
#include "codegen/lowering/lower.h"
#include "compiler/interval.h"
#include "compiler/translate.h"
#include "ir/ir.h"

namespace sunda {
namespace {

constexpr Target kTypicalGpu = {.machine = Target::Machine::kNvptx, .compute_capability = 90};

/// Whether the item stores to an array in a loop that has checks or loops of its own, which LLVM
/// cannot vectorise. It spares most kernels an attempt at `Form::kByIteration`.
bool fills_arrays_intricately(const Program& program, const Proofs& proofs) {
  if (program.calls || !program.scratch.empty()) return false;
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
    if (fills_arrays_intricately(program, proofs)) {
      chosen.form = Form::kByIteration;
      Kernel kernel = generate(program, proofs, chosen, dump);
      if (!kernel.code.empty()) return kernel;
    }
    chosen.form = Form::kByItem;
  }
  return generate(program, proofs, chosen, dump);
}

}  // namespace sunda
