#include "codegen/kernel.h"

#include "codegen/compile.h"
#include "codegen/dump.h"
#include "codegen/lowering/lower.h"
#include "compiler/translate.h"

namespace sunda {
namespace {

constexpr Target kTypicalGpu = {.machine = Target::Machine::kNvptx, .compute_capability = 90};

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
  kernel.is_close_call = code.is_close_call;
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
  return generate(program, proofs, target, dump);
}

}  // namespace sunda
