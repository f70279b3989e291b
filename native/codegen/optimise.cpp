#include "codegen/optimise.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/DeadArgumentElimination.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/DivRemPairs.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

#include "codegen/gpu/loops.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

void run(ModulePassManager passes, Module& module, TargetMachine& machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graph;
  ModuleAnalysisManager modules;

  // Kernels have no C library, so no pass may call it or fold by its rules.
  TargetLibraryInfoImpl no_library(machine.getTargetTriple());
  no_library.disableAllFunctions();
  // Only this lets `(float) Math.sqrt(f)` narrow, which is exact. It stays an instruction.
  no_library.setAvailable(LibFunc_sqrtf);
  functions.registerPass([&] { return TargetLibraryAnalysis(no_library); });

  PassBuilder builder(&machine);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  passes.run(module, modules);
}

template <typename Manager, typename... Passes>
Manager sequence(Passes... passes) {
  Manager manager;
  (manager.addPass(std::move(passes)), ...);
  return manager;
}

template <typename... Passes>
auto on_functions(Passes... passes) {
  return createModuleToFunctionPassAdaptor(sequence<FunctionPassManager>(std::move(passes)...));
}

template <typename... Passes>
auto on_loops(Passes... passes) {
  return createFunctionToLoopPassAdaptor(sequence<LoopPassManager>(std::move(passes)...));
}

/// For the loop passes that need, and keep, MemorySSA.
template <typename... Passes>
auto on_loops_with_memory(Passes... passes) {
  return createFunctionToLoopPassAdaptor(sequence<LoopPassManager>(std::move(passes)...),
                                         /*UseMemorySSA=*/true);
}

/// Functions are inlined first, which covers those of device_code/group.h once they are bound.
template <typename... Passes>
void inline_and_run(Module& module, TargetMachine& machine, Passes... passes) {
  run(sequence<ModulePassManager>(AlwaysInlinerPass(/*InsertLifetime=*/false), GlobalDCEPass(),
                                  std::move(passes)..., GlobalDCEPass()),
      module, machine);
}

SROAPass promote_locals() { return SROAPass(SROAOptions::ModifyCFG); }
LICMPass hoist_invariants() { return LICMPass(LICMOptions()); }

/// Partial redundancies stay: removing them makes one iteration depend on the one before.
GVNPass number_values() { return {GVNOptions().setPRE(false).setLoadInLoopPRE(false)}; }

FunctionPassManager tidy() {
  return sequence<FunctionPassManager>(promote_locals(), EarlyCSEPass(/*UseMemorySSA=*/true),
                                       InstCombinePass(), SimplifyCFGPass());
}

/// Unrolling leaves common subexpressions and invariants behind.
FunctionPassManager unroll() {
  return sequence<FunctionPassManager>(LoopUnrollPass(), tidy(),
                                       on_loops_with_memory(hoist_invariants()), DivRemPairsPass());
}

/// Copying the loops of so much code would cost seconds, and overflow the instruction cache.
bool is_huge(Module& module) { return module.getInstructionCount() > 5000; }

}  // namespace

void simplify(Module& module, TargetMachine& machine) {
  inline_and_run(
      module, machine, on_functions(promote_locals(), EarlyCSEPass(), SimplifyCFGPass()),
      IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)), DeadArgumentEliminationPass(),
      createModuleToPostOrderCGSCCPassAdaptor(PostOrderFunctionAttrsPass()),
      on_functions(InstCombinePass(), CorrelatedValuePropagationPass(), SimplifyCFGPass(),
                   ReassociatePass(),
                   on_loops_with_memory(LoopRotatePass(), hoist_invariants(),
                                        SimpleLoopUnswitchPass(/*NonTrivial=*/false)),
                   SimplifyCFGPass(), InstCombinePass(),
                   on_loops(IndVarSimplifyPass(/*WidenIndVars=*/false), LoopDeletionPass()),
                   number_values(), DSEPass(), ADCEPass(), InstCombinePass(), SimplifyCFGPass()));
}

void tidy_up(Module& module, TargetMachine& machine) {
  inline_and_run(module, machine,
                 on_functions(tidy(), on_loops_with_memory(hoist_invariants()), ADCEPass()));
}

void finish_scalar(Module& module, TargetMachine& machine) {
  if (is_huge(module)) return inline_and_run(module, machine, on_functions(tidy()));
  inline_and_run(
      module, machine,
      on_functions(
          tidy(),
          on_loops_with_memory(hoist_invariants(), SimpleLoopUnswitchPass(/*NonTrivial=*/true)),
          on_loops(IndVarSimplifyPass(), LoopFullUnrollPass()), InstCombinePass(),
          SimplifyCFGPass(), LoopVectorizePass(), InstCombinePass(), unroll()));
}

void finish_widened(Module& module, TargetMachine& machine) {
  inline_and_run(module, machine,
                 on_functions(tidy(), on_loops_with_memory(hoist_invariants()),
                              on_loops(IndVarSimplifyPass()), ADCEPass(), tidy()));
}

void finish_for_gpu(Module& module, TargetMachine& machine) {
  if (is_huge(module)) return inline_and_run(module, machine, on_functions(tidy()));
  inline_and_run(
      module, machine,
      on_functions(tidy(), on_loops_with_memory(hoist_invariants()), on_loops(IndVarSimplifyPass()),
                   GpuLoopsPass(), ADCEPass(), unroll()));
}

}  // namespace sunda::codegen
