#include "codegen/kernel.h"

#include <stdexcept>

#include "codegen/compile.h"
#include "codegen/dump.h"
#include "codegen/form_choice.h"
#include "codegen/lowering/lower.h"
#include "compiler/translate.h"

namespace sunda {
namespace {

constexpr Target kTypicalGpu = {.machine = Target::Machine::kNvptx, .compute_capability = 90};

std::optional<Kernel> generate_in_form(const Program& program, const Proofs& proofs,
                                       const Target& target, const codegen::Dump& dump) {
  Kernel kernel{.target = target, .assumed = proofs, .traits = traits_of(program, proofs)};
  // Tiles are not claimed in order, so nothing may need to end the launch early.
  kernel.may_tile = program.row_length && !target.widen && !kernel.traits.can_exit &&
                    !program.allocates && program.carried.empty();
  std::optional<codegen::MachineCode> code =
      codegen::compile([&](llvm::Module& module) { lower(program, kernel, module); }, target,
                       program.inputs.size(), dump);
  if (!code) return std::nullopt;
  kernel.code = std::move(code->bytes);
  kernel.lanes = code->lanes;
  kernel.shares_loops = code->shares_loops;
  kernel.rival = codegen::rival_of(program, target, code->is_close_call);
  return kernel;
}

}  // namespace

Kernel generate(const Program& program, const Proofs& proofs, const Target& target) {
  const codegen::Dump dump;
  if (dump.enabled()) {
    dump.write("ir", to_string(program));
    // What `sim` stands in for, so that PTX can be read and assembled without a GPU.
    if (target == Target{}) generate_in_form(program, proofs, kTypicalGpu, dump);
  }
  Target chosen = target;
  for (const Form form : codegen::forms_to_try(program, proofs, target)) {
    chosen.form = form;
    if (auto kernel = generate_in_form(program, proofs, chosen, dump)) return std::move(*kernel);
  }
  throw std::logic_error("no form of the kernel is possible");
}

}  // namespace sunda
