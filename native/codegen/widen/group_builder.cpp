#include "codegen/widen/group_builder.h"

#include <llvm/IR/MDBuilder.h>

namespace sunda::codegen::widening {

using namespace llvm;

Type* wide_type(Type* type, unsigned width) {
  if (type->isVoidTy()) return type;
  if (auto* array = dyn_cast<ArrayType>(type)) {
    return ArrayType::get(wide_type(array->getElementType(), width), array->getNumElements());
  }
  if (!type->isStructTy()) return FixedVectorType::get(type, width);
  SmallVector<Type*> fields;
  for (Type* field : type->subtypes()) fields.push_back(wide_type(field, width));
  return StructType::get(type->getContext(), fields);
}

bool has_mask_registers(const TargetTransformInfo& target, LLVMContext& context) {
  return target.isTypeLegal(FixedVectorType::get(Type::getInt1Ty(context), 8));
}

Value* GroupBuilder::lanes(Value* scalar) {
  const Shape shape = shapes.of(scalar);
  if (!shape.is_exact()) return values_.lookup(scalar).lanes;
  if (shape.is_uniform()) return splat(first(scalar));
  return advance(splat(first(scalar)), CreateStepVector(wide(getInt32Ty())), shape.stride);
}

Value* GroupBuilder::first(Value* scalar) const {
  return isa<Instruction, Argument>(scalar) ? values_.lookup(scalar).first : scalar;
}

Value* GroupBuilder::holds(Value* scalar) {
  return shapes.of(scalar).is_exact() ? getTrue() : values_.lookup(scalar).holds;
}

Wide GroupBuilder::as_shape(Value* scalar, Shape shape) {
  if (shape.is_exact()) return {.first = first(scalar)};
  if (shape.is_varying()) return {.lanes = lanes(scalar)};
  return {lanes(scalar), first(scalar), holds(scalar)};
}

Value* GroupBuilder::in_lane(Value* scalar, Value* lane) {
  const Shape shape = shapes.of(scalar);
  if (shape.is_uniform()) return first(scalar);
  return shape.is_exact() ? advance(first(scalar), lane, shape.stride)
                          : extract(scalar->getType(), lanes(scalar), lane);
}

Value* GroupBuilder::advance(Value* first, Value* lane, int64_t stride) {
  const bool is_pointer = first->getType()->isPtrOrPtrVectorTy();
  Type* type = is_pointer ? first->getType()->getWithNewType(getInt64Ty()) : first->getType();
  Value* offset = CreateMul(CreateZExtOrTrunc(lane, type), ConstantInt::getSigned(type, stride));
  return is_pointer ? CreateGEP(getInt8Ty(), first, offset) : CreateAdd(first, offset);
}

Value* GroupBuilder::by_field(Type* type, function_ref<Value*(unsigned)> field) {
  const unsigned count =
      type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  Value* result = PoisonValue::get(type);
  for (unsigned i = 0; i < count; ++i) result = CreateInsertValue(result, field(i), i);
  return result;
}

Value* GroupBuilder::splat(Value* value) {
  if (!value->getType()->isAggregateType()) return CreateVectorSplat(width, value);
  return by_field(wide(value->getType()),
                  [&](unsigned i) { return splat(CreateExtractValue(value, i)); });
}

Value* GroupBuilder::blend(Value* chosen, Value* value, Value* otherwise) {
  if (isa<PoisonValue>(otherwise) || value == otherwise) return value;
  if (isa<PoisonValue>(value)) return otherwise;
  if (!value->getType()->isAggregateType()) return CreateSelect(chosen, value, otherwise);
  return by_field(value->getType(), [&](unsigned i) {
    Value* field = CreateExtractValue(value, i);
    return blend(chosen, field, CreateExtractValue(otherwise, i));
  });
}

Value* GroupBuilder::all(Value* lanes) {
  return CreateICmpEQ(bits(lanes), Constant::getAllOnesValue(getIntNTy(width)));
}

// Unlike `and`, a select stops the poison of inactive lanes.
Value* GroupBuilder::where(Value* condition) { return CreateLogicalAnd(mask, condition); }

Value* GroupBuilder::lowest_lane(Value* bits) {
  return CreateBinaryIntrinsic(Intrinsic::cttz, CreateZExt(bits, getInt64Ty()), getTrue());
}

BasicBlock* GroupBuilder::new_block(const Twine& name) {
  return BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

Value* GroupBuilder::if_usually(Value* condition, function_ref<Value*()> usual,
                                function_ref<Value*()> otherwise) {
  if (auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? usual() : otherwise();
  const std::array sides = {std::pair(new_block("usual"), usual),
                            std::pair(new_block("unusual"), otherwise)};
  CreateCondBr(condition, sides[0].first, sides[1].first,
               MDBuilder(getContext()).createLikelyBranchWeights());
  BasicBlock* after = new_block();
  PHINode* result = nullptr;
  for (const auto& [block, build] : sides) {
    SetInsertPoint(block);
    if (Value* value = build()) {
      if (!result) result = PHINode::Create(value->getType(), 2, "", after);
      result->addIncoming(value, GetInsertBlock());
    }
    CreateBr(after);
  }
  SetInsertPoint(after);
  return result;
}

Instruction* GroupBuilder::copy_for_first(Instruction& instruction) {
  Instruction* copy = clone_for_any_lane(instruction);
  for (Use& operand : copy->operands()) {
    // Lane 0 may be inactive, and then nothing was promised about it.
    if (!shapes.of(operand).is_uniform()) copy->dropPoisonGeneratingAnnotations();
    operand = first(operand);
  }
  return Insert(copy, instruction.getName());
}

Value* GroupBuilder::extract(Type* type, Value* lanes, Value* lane) {
  if (!type->isAggregateType()) return CreateExtractElement(lanes, lane);
  return by_field(type, [&](unsigned i) {
    return extract(ExtractValueInst::getIndexedType(type, i), CreateExtractValue(lanes, i), lane);
  });
}

Value* GroupBuilder::insert(Value* lanes, Value* value, Value* lane) {
  if (!value->getType()->isAggregateType()) return CreateInsertElement(lanes, value, lane);
  return by_field(lanes->getType(), [&](unsigned i) {
    Value* field = CreateExtractValue(lanes, i);
    return insert(field, CreateExtractValue(value, i), lane);
  });
}

SmallVector<Value*> GroupBuilder::lane_by_lane(ArrayRef<Instruction*> run) {
  Value* active = bits(mask);
  BasicBlock* before = GetInsertBlock();
  BasicBlock* loop = new_block("each_lane");
  CreateBr(loop);
  SetInsertPoint(loop);
  const auto carry = [&](Value* initial) {
    PHINode* phi = PHINode::Create(initial->getType(), 2);
    phi->insertInto(loop, loop->begin());
    phi->addIncoming(initial, before);
    return phi;
  };
  PHINode* left = carry(active);
  Value* lane = lowest_lane(left);

  const SmallPtrSet<const User*, 16> members(run.begin(), run.end());
  DenseMap<Value*, Value*> copies;
  SmallVector<Value*> results;
  for (Instruction* instruction : run) {
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) {
      Value*& known = copies[operand];
      if (!known) known = in_lane(operand, lane);
      operand = known;
    }
    copies[instruction] = Insert(copy);
    Value*& result = results.emplace_back();
    if (all_of(instruction->users(), [&](User* user) { return members.contains(user); })) continue;
    PHINode* so_far = carry(PoisonValue::get(wide(copy->getType())));
    result = insert(so_far, copy, lane);
    so_far->addIncoming(result, loop);
  }

  Value* rest = CreateAnd(left, CreateSub(left, ConstantInt::get(left->getType(), 1)));
  left->addIncoming(rest, loop);
  BasicBlock* after = new_block();
  CreateCondBr(CreateIsNotNull(rest), loop, after);
  SetInsertPoint(after);
  return results;
}

}  // namespace sunda::codegen::widening
