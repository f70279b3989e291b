#include "codegen/link.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "device_code/abi.h"
#include "device_code/bitcode.h"
#include "support/refusal.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// A large function with more calls than this is not inlined, to bound the time to compile.
constexpr unsigned kMaxInlinedCalls = 12;

/// No target has an exact remainder instruction.
void replace_remainders(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (instruction.getOpcode() != Instruction::FRem) continue;
    IRBuilder<> builder(&instruction);
    Type* f64 = builder.getDoubleTy();
    Value* remainder = builder.CreateCall(
        function.getParent()->getOrInsertFunction("sunda_math_fmod", f64, f64, f64),
        {builder.CreateFPExt(instruction.getOperand(0), f64),
         builder.CreateFPExt(instruction.getOperand(1), f64)});
    instruction.replaceAllUsesWith(builder.CreateFPTrunc(remainder, instruction.getType()));
    instruction.eraseFromParent();
  }
}

/// Reads a function's body only when the linker asks for it.
std::unique_ptr<Module> open_device_code(const Module& user) {
  const MemoryBufferRef bitcode(device_bitcode(), "device code");
  std::unique_ptr<Module> library = cantFail(getLazyBitcodeModule(bitcode, user.getContext()));
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  return library;
}

/// Drops what clang assumed about the processor, and decides on inlining.
void adapt(Function& function, const Module& user) {
  for (const Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute()) function.removeFnAttr(attribute.getKindAsString());
  }
  const Function* declared = user.getFunction(function.getName());
  const StringRef name = function.getName();
  const bool is_large = name.starts_with("sunda_math_") || name.starts_with("sunda_allocate_") ||
                        name == "sunda_add_record";
  const bool many_calls =
      is_large && declared != nullptr && declared->hasNUsesOrMore(kMaxInlinedCalls + 1);
  if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline) && !many_calls) {
    function.addFnAttr(Attribute::AlwaysInline);
  }
}

void internalise(Module& module) {
  for (GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration() || object.getName() == abi::kKernelName) continue;
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
  for (Function& function : module) {
    if (function.hasLocalLinkage() && function.hasOneUse() &&
        !function.hasFnAttribute(Attribute::NoInline)) {
      function.addFnAttr(Attribute::AlwaysInline);
    }
  }
}

}  // namespace

void link_device_code(Module& module) {
  LLVMContext& context = module.getContext();
  for (Function& function : module) replace_remainders(function);
  module.getOrInsertFunction(abi::kKernelName, Type::getVoidTy(context),
                             PointerType::getUnqual(context));

  std::unique_ptr<Module> library = open_device_code(module);
  for (Function& function : *library) adapt(function, module);
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded)) {
    throw Refusal("the kernel does not link with the device code");
  }
  internalise(module);
}

}  // namespace sunda::codegen
