#include "codegen/lowering/emitter.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "codegen/invariant.h"
#include "codegen/lowering/aliasing.h"
#include "device_code/abi.h"

namespace sunda::lowering {

using namespace llvm;

Type* value_type(LLVMContext& context, ir::Type type) {
  switch (type) {
    case Kind::kVoid: return Type::getVoidTy(context);
    case Kind::kBoolean: return Type::getInt1Ty(context);
    case Kind::kFloat: return Type::getFloatTy(context);
    case Kind::kDouble: return Type::getDoubleTy(context);
    default: return Type::getIntNTy(context, 8 * size_of(type));
  }
}

Emitter::Emitter(const Program& program, const Kernel& kernel, const Aliasing& aliasing,
                 Function& function)
    : IRBuilder(BasicBlock::Create(function.getContext(), "", &function)),
      program(program),
      kernel(kernel),
      aliasing(aliasing),
      function(function),
      scratch(program.scratch.size()),
      values_(program.ir->value_count) {}

Value* Emitter::operator[](const ir::Value* value) {
  Value*& lowered = values_[value->id];
  if (lowered != nullptr) return lowered;
  if (!value->is(ir::Op::kRoot)) return lowered = constant(*value);
  const Input::Part part = value->type == Kind::kRef ? Input::Part::kHandle : Input::Part::kValue;
  return lowered = input(value->bits, part, value_type(Context, value->type));
}

Value* Emitter::constant(const ir::Value& value) {
  Type* type = value_type(Context, value.type);
  return ConstantExpr::getBitCast(getIntN(type->getPrimitiveSizeInBits(), value.bits), type);
}

Value* Emitter::launch_member(size_t offset, Type* type) {
  const InsertPointGuard guard(*this);
  SetInsertPoint(&function.getEntryBlock(), function.getEntryBlock().begin());
  return codegen::mark_invariant(CreateLoad(type, at(launch, offset)));
}

Value* Emitter::input(int64_t root, Input::Part part, Type* type) {
  const auto found = std::ranges::find_if(
      program.inputs, [&](const Input& input) { return input.root == root && input.part == part; });
  const size_t offset = sizeof(abi::Launch) + (found - program.inputs.begin()) * sizeof(int64_t);
  if (part != Input::Part::kData || !kernel.target.polls) return launch_member(offset, type);
  return aliasing.describe_array_address(CreateLoad(type, at(launch, offset)));
}

Value* Emitter::call(StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const SmallVector<Type*> parameters(map_range(arguments, std::mem_fn(&Value::getType)));
  FunctionType* type = FunctionType::get(result, parameters, false);
  return CreateCall(function.getParent()->getOrInsertFunction(name, type), arguments);
}

BasicBlock* Emitter::new_block() { return BasicBlock::Create(Context, "", &function); }

Value* Emitter::at(Value* address, uint64_t offset) {
  return offset == 0 ? address : CreateConstInBoundsGEP1_64(getInt8Ty(), address, offset);
}

MDNode* Emitter::odds(bool usual) {
  MDBuilder builder(getContext());
  return usual ? builder.createLikelyBranchWeights() : builder.createUnlikelyBranchWeights();
}

Value* Emitter::only_if(Value* condition, function_ref<Value*()> body, MDNode* odds) {
  BasicBlock *before = GetInsertBlock(), *taken = new_block(), *rest = new_block();
  CreateCondBr(condition, taken, rest, odds);
  SetInsertPoint(taken);
  Value* result = body();
  taken = CreateBr(rest)->getParent();
  SetInsertPoint(rest);
  if (result == nullptr) return nullptr;
  PHINode* phi = CreatePHI(result->getType(), 2);
  phi->addIncoming(result, taken);
  phi->addIncoming(Constant::getNullValue(result->getType()), before);
  return phi;
}

Value* Emitter::element(Value* base, Type* type, Value* index) {
  return CreateInBoundsGEP(type, base, CreateZExt(index, getInt64Ty(), "", true));
}

Value* Emitter::arena() {
  return CreateIntToPtr(launch_member(offsetof(abi::Launch, arena), getInt64Ty()), getPtrTy());
}

Value* Emitter::member(Value* handle, size_t offset) {
  static_assert(abi::kHandleBytes == sizeof(int64_t));
  return at(element(arena(), getInt64Ty(), handle), offset);
}

Value* Emitter::as_word(Value* value) {
  if (value->getType()->isIntegerTy()) return CreateSExt(value, getInt64Ty());
  Type* bits = getIntNTy(value->getType()->getPrimitiveSizeInBits());
  return CreateZExt(CreateBitCast(value, bits), getInt64Ty());
}

}  // namespace sunda::lowering
