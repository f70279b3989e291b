#include "codegen/widen/variants.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/widen/batches.h"
#include "codegen/widen/interleave.h"
#include "codegen/widen/operations.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

Function* specialised_copy(Function& function) {
  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&function, copies);
  // Only the kernel's arguments are known to be uniform, and only it is sure to run as a group.
  if (function.hasExternalLinkage()) {
    interleave_arrays(*copy);
    specialise_batches(*copy);
  }
  return copy;
}

bool is_made_of_scalars(const Type* type) {
  return !type->isVectorTy() && all_of(type->subtypes(), is_made_of_scalars);
}

std::string find_obstacle(Function& function) {
  if (function.isVarArg() || !can_schedule(function)) return "its control flow is irregular";
  for (const Instruction& instruction : instructions(function)) {
    const auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable && !variable->isStaticAlloca()) return "a stack variable has no fixed size";
    if (!is_made_of_scalars(instruction.getType())) return "it has vectors already";
    if (instruction.isTerminator() &&
        !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction)) {
      return "its control flow is irregular";
    }
  }
  return "";
}

Method choose_for_call(const CallInst& call, bool cold) {
  const Function* callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration()) return Method::kInTurn;
  if (needs_group(*callee)) return Method::kWideCall;
  const bool copies_memory = any_of(callee->args(), [](const Argument& argument) {
    return argument.hasPassPointeeByValueCopyAttr();
  });
  return cold || copies_memory ? Method::kInTurn : Method::kWideCall;
}

}  // namespace

Method choose_method(const Shapes& shapes, const Instruction& instruction) {
  if (is_hint(instruction)) return Method::kOmit;
  if (group_call(instruction) != GroupCall::kNone) return Method::kGroupCall;
  if (isa<AllocaInst>(instruction)) return Method::kVariable;
  if (shapes.of(&instruction).is_uniform() &&
      all_of(instruction.operands(), [&](const Use& use) { return shapes.of(use).is_uniform(); })) {
    return Method::kOnce;
  }
  if (is_arithmetic(instruction)) return Method::kArithmetic;
  // For code that rarely runs, the smallest form is best.
  const bool cold = shapes.schedule().step(instruction.getParent()).cold;
  if (isa<LoadInst, StoreInst>(instruction)) {
    return cold || classify_access(shapes, instruction) == Access::kInTurn ? Method::kInTurn
                                                                           : Method::kAccess;
  }
  if (can_combine_update(shapes, instruction)) return Method::kCombinedUpdate;
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call ? choose_for_call(*call, cold) : Method::kInTurn;
}

Variant::Variant(Function& original, const std::vector<bool>& uniform_arguments)
    : original(original),
      copy(specialised_copy(original), [](Function* function) { function->eraseFromParent(); }),
      shapes(*copy, uniform_arguments) {}

Variants find_variants(Function& kernel, std::string& obstacle) {
  Variants variants;
  std::map<std::pair<Function*, std::vector<bool>>, const Variant*> known;
  const auto find = [&](Function& function, const std::vector<bool>& uniform_arguments) {
    const Variant*& variant = known[{&function, uniform_arguments}];
    if (!variant && obstacle.empty()) obstacle = find_obstacle(function);
    if (!variant && obstacle.empty()) variant = &variants.emplace_back(function, uniform_arguments);
    return variant;
  };
  find(kernel, std::vector(kernel.arg_size(), true));
  for (size_t next = 0; next < variants.size(); ++next) {
    Variant& caller = variants[next];
    for (Instruction& instruction : instructions(*caller.copy)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call || choose_method(caller.shapes, *call) != Method::kWideCall) continue;
      std::vector<bool> uniform_arguments;
      for (const Value* argument : call->args()) {
        uniform_arguments.push_back(caller.shapes.of(argument).is_uniform());
      }
      caller.callees[call] = find(*call->getCalledFunction(), uniform_arguments);
    }
  }
  return variants;
}

}  // namespace sunda::codegen::widening
