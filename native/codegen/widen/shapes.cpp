#include "codegen/widen/shapes.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "codegen/widen/interleave.h"

namespace sunda::codegen::widening {

using namespace llvm;
using Holds = Shape::Holds;

namespace {

/// With shorter rows, too few groups would lie within one.
constexpr uint64_t kShortestRow = 64;

Shape join(Shape a, Shape b) {
  if (a.is_varying() || b.is_varying() || a.stride != b.stride) return Shape::varying();
  return {std::max(a.holds, b.holds), a.stride};
}

Shape weaken(Shape shape, Holds holds) { return join(shape, {holds, shape.stride}); }

/// The shape of `a + b * factor`.
Shape add_scaled(Shape a, Shape b, uint64_t factor) {
  if (a.is_varying() || b.is_varying()) return Shape::varying();
  return {std::max(a.holds, b.holds), static_cast<int64_t>(a.stride + (b.stride * factor))};
}

Shape scale(Shape shape, uint64_t factor) { return add_scaled(Shape::uniform(), shape, factor); }

uint64_t magnitude(int64_t value) { return value < 0 ? -static_cast<uint64_t>(value) : value; }

/// Whether a group covers less than half of `type`, so that its first and last lanes tell whether
/// it wraps.
bool is_short(Shape shape, const Type* type) {
  return !shape.is_varying() &&
         magnitude(shape.stride) < (uint64_t{1} << (type->getIntegerBitWidth() - 1)) / kMaxLanes;
}

bool needs_group(const Function& function, SmallPtrSetImpl<const Function*>& seen) {
  if (!seen.insert(&function).second) return false;
  return any_of(instructions(function), [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->getCalledFunction()) return false;
    const GroupCall kind = group_call(*call);
    return kind == GroupCall::kNone ? needs_group(*call->getCalledFunction(), seen)
                                    : kind != GroupCall::kStackPointer;
  });
}

}  // namespace

GroupCall group_call(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (!call || !call->getCalledFunction()) return GroupCall::kNone;
  return StringSwitch<GroupCall>(call->getCalledFunction()->getName())
      .Case("sunda_lane", GroupCall::kLane)
      .Case("sunda_lanes", GroupCall::kLanes)
      .Case("sunda_batch", GroupCall::kBatch)
      .Case("sunda_broadcast", GroupCall::kBroadcast)
      .Case("sunda_any_lane", GroupCall::kAnyLane)
      .Case("sunda_call_host", GroupCall::kCallHost)
      .Case("sunda_stack_pointer", GroupCall::kStackPointer)
      .Default(GroupCall::kNone);
}

bool needs_group(const Function& function) {
  SmallPtrSet<const Function*, 8> seen;
  return needs_group(function, seen);
}

bool is_hint(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getCalledFunction() || !call->getType()->isVoidTy()) return false;
  return isAssumeLikeIntrinsic(call) || call->getCalledFunction()->getName() == "sunda_may_wait";
}

uint64_t lane_bytes(const AllocaInst& variable) {
  const auto size = variable.getAllocationSize(variable.getDataLayout());
  return alignTo(size.value_or(TypeSize::getZero()).getFixedValue(), variable.getAlign());
}

Shapes::Shapes(Function& function, const std::vector<bool>& uniform_arguments)
    : function_(function), schedule_(function) {
  for (const Argument& argument : function.args()) {
    if (!uniform_arguments[argument.getArgNo()]) shapes_[&argument] = Shape::varying();
  }
  // Shapes start as good as they could be, and only get worse.
  for (bool changed = true; changed;) {
    schedule_.route([&](const BasicBlock& block) { return diverges(block); });
    changed = false;
    for (const Step& step : schedule_.steps()) {
      for (const Instruction& instruction : *step.block) changed |= update(instruction);
    }
  }
}

bool Shapes::diverges(const BasicBlock& block) const {
  const Instruction* end = block.getTerminator();
  return end->getNumSuccessors() > 1 && !of(end->getOperand(0)).is_uniform();
}

bool Shapes::update(const Instruction& instruction) {
  if (instruction.isTerminator()) return false;
  const auto* phi = dyn_cast<PHINode>(&instruction);
  Shape shape = phi ? of_phi(*phi) : of_instruction(instruction);
  if (const auto* type = dyn_cast<IntegerType>(instruction.getType());
      type && !shape.is_uniform()) {
    const unsigned bits = type->getBitWidth();
    shape = bits < 8 || bits > 64 ? Shape::varying()
                                  : Shape{shape.holds, SignExtend64(shape.stride, bits)};
  }
  const auto [entry, is_new] = shapes_.try_emplace(&instruction, shape);
  const Shape before = std::exchange(entry->second, join(entry->second, shape));
  return is_new || entry->second != before;
}

Shape Shapes::of_phi(const PHINode& phi) const {
  if (schedule_.step(phi.getParent()).reunites) return Shape::varying();
  std::optional<Shape> shape;
  for (const Value* value : phi.incoming_values()) {
    if (isa<Instruction>(value) && !shapes_.contains(value)) continue;
    if (isa<PoisonValue>(value)) continue;
    shape = shape ? join(*shape, of(value)) : of(value);
  }
  return shape.value_or(Shape::uniform());
}

bool Shapes::has_uniform_operands(const Instruction& instruction) const {
  return all_of(instruction.operands(), [&](const Use& use) { return of(use).is_uniform(); });
}

Shape Shapes::of_instruction(const Instruction& instruction) const {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return of_call(*call);
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    if (is_interleaved(variable)) return Shape::uniform();
    return {Holds::kAlways, static_cast<int64_t>(lane_bytes(*variable))};
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return Shape::varying();
  if (has_uniform_operands(instruction)) return Shape::uniform();
  if (!instruction.getType()->isIntOrPtrTy()) return Shape::varying();
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*address);
  if (const auto* select = dyn_cast<SelectInst>(&instruction)) return of_select(*select);
  return of_arithmetic(instruction);
}

Shape Shapes::of_call(const CallInst& call) const {
  const GroupCall kind = group_call(call);
  if (kind == GroupCall::kLane) return {Holds::kAlways, 1};
  if (kind != GroupCall::kNone) return Shape::uniform();
  const Function* callee = call.getCalledFunction();
  const bool once_is_enough = call.onlyReadsMemory() || isa<MemSetInst>(call);
  if (callee && once_is_enough && has_uniform_operands(call) && !needs_group(*callee)) {
    return Shape::uniform();
  }
  if (isa<MinMaxIntrinsic>(call)) {
    for (const unsigned side : {0, 1}) {
      const Shape clamped = of(call.getArgOperand(side));
      if (of(call.getArgOperand(1 - side)).is_uniform() && is_short(clamped, call.getType())) {
        return weaken(clamped, Holds::kMostly);
      }
    }
  }
  return Shape::varying();
}

Shape Shapes::of_address(const GetElementPtrInst& address) const {
  Shape shape = of(address.getPointerOperand());
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    const Shape offset = of(index.getOperand());
    if (offset.is_uniform()) continue;
    if (!index.getOperand()->getType()->isIntegerTy(64)) return Shape::varying();
    shape = add_scaled(shape, offset, index.getSequentialElementStride(address.getDataLayout()));
  }
  return shape;
}

Shape Shapes::of_arithmetic(const Instruction& instruction) const {
  const Shape left = of(instruction.getOperand(0));
  const Value* second = instruction.isBinaryOp() ? instruction.getOperand(1) : nullptr;
  const auto* constant = dyn_cast_if_present<ConstantInt>(second);
  if (left.is_varying() || instruction.getType()->getScalarSizeInBits() > 64) {
    return Shape::varying();
  }
  switch (instruction.getOpcode()) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(instruction).isDisjoint()) return Shape::varying();
      [[fallthrough]];
    case Instruction::Add: return add_scaled(left, of(second), 1);
    case Instruction::Sub: return add_scaled(left, of(second), -1);
    case Instruction::Xor:
      return constant && constant->isMinusOne() ? scale(left, -1) : Shape::varying();
    case Instruction::Shl:
      if (!constant || constant->uge(constant->getBitWidth())) return Shape::varying();
      return scale(left, uint64_t{1} << constant->getZExtValue());
    case Instruction::Mul:
      if (constant) return scale(left, constant->getSExtValue());
      return left.stride == 0 ? join(left, of(second)) : Shape::varying();
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::PtrToInt: return left;
    case Instruction::IntToPtr:
      return instruction.getOperand(0)->getType()->isIntegerTy(64) ? left : Shape::varying();
    case Instruction::SExt:
    case Instruction::ZExt: return of_extension(instruction);
    case Instruction::And:
    case Instruction::AShr:
    case Instruction::LShr:
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem: return of_division(instruction);
    default: return Shape::varying();
  }
}

Shape Shapes::of_extension(const Instruction& extension) const {
  const Value* narrow = extension.getOperand(0);
  if (!is_short(of(narrow), narrow->getType())) return Shape::varying();
  const bool cannot_wrap = isa<ZExtInst>(extension) && extension.hasNonNeg();
  return cannot_wrap ? of(narrow) : weaken(of(narrow), Holds::kUnlessWrapped);
}

// Within one row, the quotient is the same for all lanes and the remainder keeps the stride.
Shape Shapes::of_division(const Instruction& instruction) const {
  const Shape dividend = of(instruction.getOperand(0));
  if (!is_short(dividend, instruction.getType()) || !of(instruction.getOperand(1)).is_uniform()) {
    return Shape::varying();
  }
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  std::optional<uint64_t> row;
  if (constant) row = constant->getZExtValue();
  if (instruction.isShift()) {
    if (!row || *row >= constant->getBitWidth() - 1) return Shape::varying();
    row = uint64_t{1} << *row;
    if (dividend.stride % static_cast<int64_t>(*row) == 0) {
      const Shape shifted = {dividend.holds, dividend.stride / static_cast<int64_t>(*row)};
      return weaken(shifted, Holds::kUnlessWrapped);
    }
  } else if (row && instruction.getOpcode() == Instruction::And) {
    if (!isMask_64(*row)) return Shape::varying();
    if (*row >= INT32_MAX) return weaken(dividend, Holds::kUnlessWrapped);
    ++*row;
  }
  if (row && *row / kShortestRow < magnitude(dividend.stride)) return Shape::varying();
  const bool is_quotient = instruction.isShift() || instruction.getOpcode() == Instruction::SDiv ||
                           instruction.getOpcode() == Instruction::UDiv;
  return {Holds::kMostly, is_quotient ? 0 : dividend.stride};
}

const Value* Shapes::usual_choice(const SelectInst& select) const {
  // Only a test of the lane's position splits the items into long runs.
  const auto* test = dyn_cast<ICmpInst>(select.getCondition());
  if (!test || of(test->getOperand(0)).is_varying() || of(test->getOperand(1)).is_varying()) {
    return nullptr;
  }
  const Value* usual = nullptr;
  for (const Value* choice : {select.getTrueValue(), select.getFalseValue()}) {
    if (of(choice).stride != 0 && (!usual || of(choice).stride > of(usual).stride)) usual = choice;
  }
  return usual;
}

Shape Shapes::of_select(const SelectInst& select) const {
  if (of(select.getCondition()).is_uniform()) {
    return join(of(select.getTrueValue()), of(select.getFalseValue()));
  }
  const Value* usual = usual_choice(select);
  return usual ? weaken(of(usual), Holds::kMostly) : Shape::varying();
}

Instruction* clone_for_any_lane(Instruction& instruction) {
  const auto* sum = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (!sum || !sum->isDisjoint()) return instruction.clone();
  return BinaryOperator::CreateAdd(sum->getOperand(0), sum->getOperand(1));
}

}  // namespace sunda::codegen::widening
