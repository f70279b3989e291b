#include "codegen/widen/widen.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "codegen/widen/control_flow.h"
#include "codegen/widen/cost.h"
#include "device_code/abi.h"

namespace sunda::codegen {

using namespace llvm;
using namespace widening;

namespace {

Function* declare_wide(const Variant& variant, unsigned width, bool is_kernel) {
  Function& original = variant.original;
  LLVMContext& context = original.getContext();
  SmallVector<Type*> parameters;
  for (const Argument& argument : variant.copy->args()) {
    Type* type = argument.getType();
    parameters.push_back(variant.shapes.of(&argument).is_uniform() ? type : wide_type(type, width));
  }
  if (!is_kernel) parameters.push_back(Type::getIntNTy(context, width));
  auto* type = FunctionType::get(wide_type(original.getReturnType(), width), parameters, false);
  Function* wide = Function::Create(type, GlobalValue::InternalLinkage,
                                    original.getName() + ".wide", original.getParent());
  if (is_kernel) {
    wide->setLinkage(original.getLinkage());
    wide->copyAttributesFrom(&original);
  } else {
    wide->addFnAttrs(AttrBuilder(context, original.getAttributes().getFnAttrs()));
  }
  return wide;
}

Function* build_wide_kernel(const Variants& variants, const TargetTransformInfo& target,
                            unsigned width) {
  WideFunctions functions;
  for (const Variant& variant : variants) {
    functions[&variant] = declare_wide(variant, width, &variant == &variants.front());
  }
  for (const Variant& variant : variants) widen_function(variant, functions, target, width);
  return functions[&variants.front()];
}

}  // namespace

Widening widen(Module& module, TargetMachine& machine, int forced_lanes, Form form) {
  if (forced_lanes == 1) return {.declined = "one lane was asked for"};
  if (forced_lanes < 0 || forced_lanes > kMaxLanes || (forced_lanes & (forced_lanes - 1)) != 0) {
    return {.declined = "the number of lanes must be a power of two, at most 64"};
  }
  Function* kernel = module.getFunction(abi::kKernelName);
  if (!kernel || kernel->isDeclaration()) return {.declined = "there is no kernel"};

  std::string obstacle;
  const Variants variants = find_variants(*kernel, obstacle);
  if (!obstacle.empty()) return {.declined = obstacle};
  const TargetTransformInfo target = machine.getTargetTransformInfo(*kernel);
  const Advice advice = forced_lanes != 0 ? Advice{static_cast<unsigned>(forced_lanes), true, false}
                                          : advise(variants, target);
  const bool widens = form == Form::kByIteration || advice.widens != (form == Form::kDefiant);
  const unsigned width = widens ? advice.width : 1;
  if (width == 1)
    return {.declined = "scalar code may be faster", .is_close_call = advice.is_close_call};

  build_wide_kernel(variants, target, width)->takeName(kernel);
  kernel->eraseFromParent();
  return {.lanes = static_cast<int>(width), .declined = "", .is_close_call = advice.is_close_call};
}

}  // namespace sunda::codegen
