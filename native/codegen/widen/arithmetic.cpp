#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "codegen/widen/operations.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

bool is_signed_division(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SDiv ||
         instruction.getOpcode() == Instruction::SRem;
}

bool is_remainder(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SRem ||
         instruction.getOpcode() == Instruction::URem;
}

/// The high half of each 64-bit product, from the 32-bit multiplications that vector units have.
Value* multiply_high(GroupBuilder& b, Value* x, Value* y) {
  const auto low = [&](Value* value) { return b.CreateAnd(value, UINT32_MAX); };
  const auto high = [&](Value* value) { return b.CreateLShr(value, 32); };
  Value* x_low = low(x);
  Value* x_high = high(x);
  Value* y_low = low(y);
  Value* y_high = high(y);
  Value* lowest = high(b.CreateMul(x_low, y_low));
  Value* middle = b.CreateAdd(b.CreateMul(x_high, y_low), lowest);
  Value* middle_low = low(middle);
  Value* carry = high(b.CreateAdd(b.CreateMul(x_low, y_high), middle_low));
  Value* highest = b.CreateMul(x_high, y_high);
  return b.CreateAdd(b.CreateAdd(highest, high(middle)), carry);
}

/// Barrett's method: the estimate is the quotient, or one less.
Value* divide_unsigned_longs(GroupBuilder& b, Value* dividend, Value* divisor) {
  Value* reciprocal = b.CreateUDiv(b.getInt64(UINT64_MAX), divisor);
  Value* estimate = multiply_high(b, dividend, b.splat(reciprocal));
  Value* divisors = b.splat(divisor);
  Value* rest = b.CreateSub(dividend, b.CreateMul(estimate, divisors));
  return b.CreateSub(estimate, b.CreateSExt(b.CreateICmpUGE(rest, divisors), rest->getType()));
}

Value* divide_any_longs(GroupBuilder& b, Value* dividend, Value* divisor, bool is_signed) {
  if (!is_signed) return divide_unsigned_longs(b, dividend, divisor);
  const auto negate_if = [&](Value* value, Value* sign) {
    return b.CreateSub(b.CreateXor(value, sign), sign);
  };
  Value* dividend_sign = b.CreateAShr(dividend, 63);
  Value* divisor_sign = b.CreateAShr(divisor, 63);
  Value* magnitude = negate_if(dividend, dividend_sign);
  Value* quotient = divide_unsigned_longs(b, magnitude, negate_if(divisor, divisor_sign));
  return negate_if(quotient, b.CreateXor(dividend_sign, b.splat(divisor_sign)));
}

/// Most longs are within 2^50 of zero, where doubles divide them exactly and far sooner.
Value* are_small(GroupBuilder& b, Value* longs, bool is_signed) {
  constexpr uint64_t kLimit = uint64_t{1} << 50;
  Type* type = longs->getType();
  Value* span = is_signed ? b.CreateAdd(longs, ConstantInt::get(type, kLimit)) : longs;
  Value* is_large = b.CreateICmpUGE(span, ConstantInt::get(type, is_signed ? 2 * kLimit : kLimit));
  return b.CreateNot(b.any(b.where(is_large)));
}

/// The last bits of this number's sum with a small integer are that integer. Only vector units with
/// masks can convert longs without it.
Constant* bias(GroupBuilder& b) { return ConstantFP::get(b.wide(b.getDoubleTy()), 0x1.8p52); }

Value* small_to_doubles(GroupBuilder& b, Value* longs) {
  Type* doubles = bias(b)->getType();
  if (has_mask_registers(b.target, b.getContext())) return b.CreateSIToFP(longs, doubles);
  Value* biased = b.CreateAdd(longs, b.CreateBitCast(bias(b), longs->getType()));
  return b.CreateFSub(b.CreateBitCast(biased, doubles), bias(b));
}

Value* small_to_longs(GroupBuilder& b, Value* doubles) {
  Type* longs = b.wide(b.getInt64Ty());
  if (has_mask_registers(b.target, b.getContext())) return b.CreateFPToSI(doubles, longs);
  Value* biased = b.CreateFAdd(b.CreateUnaryIntrinsic(Intrinsic::trunc, doubles), bias(b));
  return b.CreateSub(b.CreateBitCast(biased, longs), b.CreateBitCast(bias(b), longs));
}

Value* divide_longs_by_one_divisor(GroupBuilder& b, Value* dividend, Value* divisor,
                                   bool is_signed) {
  const auto by_doubles = [&] {
    // The excess outweighs two roundings, but cannot reach the next integer.
    Value* inverse =
        b.splat(b.CreateFDiv(ConstantFP::get(b.getDoubleTy(), 1 + 0x1p-51),
                             b.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP,
                                          divisor, b.getDoubleTy())));
    return small_to_longs(b, b.CreateFMul(small_to_doubles(b, dividend), inverse));
  };
  return b.if_usually(are_small(b, dividend, is_signed), by_doubles,
                      [&] { return divide_any_longs(b, dividend, divisor, is_signed); });
}

Value* divide_longs(GroupBuilder& b, Value* dividend, Value* divisor, bool is_signed) {
  const auto by_doubles = [&] {
    Value* numerator = small_to_doubles(b, dividend);
    return small_to_longs(b, b.CreateFDiv(numerator, small_to_doubles(b, divisor)));
  };
  const auto lane_by_lane = [&] {
    return b.CreateBinOp(is_signed ? Instruction::SDiv : Instruction::UDiv, dividend, divisor);
  };
  Value* dividend_is_small = are_small(b, dividend, is_signed);
  return b.if_usually(b.CreateAnd(dividend_is_small, are_small(b, divisor, is_signed)), by_doubles,
                      lane_by_lane);
}

/// Doubles have the precision to divide integers of 32 bits exactly.
Value* divide_ints(GroupBuilder& b, Instruction& division) {
  const bool is_signed = is_signed_division(division);
  const auto to_double = [&](Value* value) {
    return b.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                        value->getType()->getWithNewType(b.getDoubleTy()));
  };
  Value* dividend = to_double(b.lanes(division.getOperand(0)));
  Value* divisor = division.getOperand(1);
  Value* quotient = nullptr;
  if (b.shapes.of(divisor).is_uniform()) {
    // The excess outweighs the rounding, but cannot reach the next integer.
    Value* above_one = ConstantFP::get(b.getDoubleTy(), 1 + 0x1p-40);
    quotient =
        b.CreateFMul(dividend, b.splat(b.CreateFDiv(above_one, to_double(b.first(divisor)))));
  } else {
    quotient = b.CreateFDiv(dividend, to_double(b.lanes(divisor)));
  }
  return b.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, quotient,
                      b.wide(division.getType()));
}

Value* widen_division(GroupBuilder& b, BinaryOperator& division) {
  Value* dividend = b.lanes(division.getOperand(0));
  Value* divisor = division.getOperand(1);
  const unsigned bits = division.getType()->getIntegerBitWidth();
  const auto* constant = dyn_cast<ConstantInt>(divisor);
  if (constant && !constant->isZero() && !constant->isMinusOne() &&
      (bits != 64 || constant->getValue().isPowerOf2())) {
    return b.CreateBinOp(division.getOpcode(), dividend, b.lanes(divisor));
  }
  Value* quotient = nullptr;
  if (bits <= 32) {
    quotient = divide_ints(b, division);
  } else if (bits == 64 && b.shapes.of(divisor).is_uniform()) {
    // This may run with no active lane, and so before the divisor's guard.
    Value* nonzero =
        b.CreateBinaryIntrinsic(Intrinsic::umax, b.CreateFreeze(b.first(divisor)), b.getInt64(1));
    quotient = divide_longs_by_one_divisor(b, dividend, nonzero, is_signed_division(division));
  } else {
    Value* harmless = b.blend(b.mask, b.lanes(divisor), ConstantInt::get(dividend->getType(), 1));
    if (bits != 64) return b.CreateBinOp(division.getOpcode(), dividend, harmless);
    quotient = divide_longs(b, dividend, harmless, is_signed_division(division));
  }
  if (!is_remainder(division)) return quotient;
  return b.CreateSub(dividend, b.CreateMul(quotient, b.lanes(divisor)));
}

/// Code generators take the intrinsic's vector form apart lane by lane.
Value* convert_saturating(GroupBuilder& b, Value* value, Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  Constant* limit = ConstantFP::get(value->getType(), std::ldexp(1.0, static_cast<int>(bits) - 1));
  Value* lowest = b.CreateFNeg(limit);
  Value* number =
      b.CreateSelect(b.CreateFCmpORD(value, value), value, ConstantFP::getZero(value->getType()));
  Value* raised = b.CreateSelect(b.CreateFCmpOGT(number, lowest), number, lowest);
  Value* converted = b.CreateFPToSI(raised, type);
  return b.CreateSelect(b.CreateFCmpOGE(value, limit),
                        ConstantInt::get(type, APInt::getSignedMaxValue(bits)), converted);
}

Value* widen_intrinsic(GroupBuilder& b, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  SmallVector<Value*> arguments;
  for (const Use& argument : call.args()) {
    const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo());
    arguments.push_back(stays_scalar ? b.first(argument) : b.lanes(argument));
  }
  Type* type = b.wide(call.getType());
  if (id == Intrinsic::fptosi_sat) return convert_saturating(b, arguments.front(), type);
  return b.CreateIntrinsic(type, id, arguments);
}

/// Builds the conditions under which shapes hold.
class StrideFollower {
 public:
  StrideFollower(GroupBuilder& builder, Instruction& instruction)
      : b_(builder), instruction_(instruction), holds_(builder.getTrue()) {}

  Wide follow() {
    auto* select = dyn_cast<SelectInst>(&instruction_);
    if (select && !b_.shapes.of(select->getCondition()).is_uniform()) return choose(*select);
    for (Value* operand : instruction_.operands()) require(b_.holds(operand));
    Value* first = compute_first();
    return {.first = first, .holds = holds_};
  }

 private:
  Value* compute_first() {
    if (auto* clamp = dyn_cast<MinMaxIntrinsic>(&instruction_)) return pass_clamp(*clamp);
    switch (instruction_.getOpcode()) {
      case Instruction::SExt:
      case Instruction::ZExt: return extend();
      case Instruction::AShr:
      case Instruction::LShr: return shift();
      case Instruction::And: return keep_low_bits();
      default: return instruction_.isIntDivRem() ? divide() : b_.copy_for_first(instruction_);
    }
  }

  void require(Value* condition) {
    holds_ = holds_ == b_.getTrue() ? condition : b_.CreateLogicalAnd(holds_, condition);
  }

  /// Requires that a run of lanes from `first` passes neither `low` nor `high`.
  void require_within(Value* first, int64_t stride, Value* low, Value* high) {
    if (stride == 0) return;
    Value* span = ConstantInt::get(first->getType(), std::abs(stride) * (b_.width - 1));
    require(
        b_.CreateICmpUGE(stride > 0 ? b_.CreateSub(high, first) : b_.CreateSub(first, low), span));
  }

  void require_no_wrap(Value* scalar, bool is_signed) {
    require_within(b_.first(scalar), stride_of(scalar), lowest(scalar, is_signed),
                   highest(scalar, is_signed));
  }

  Value* lowest(const Value* like, bool is_signed) {
    const unsigned bits = like->getType()->getIntegerBitWidth();
    return b_.getInt(is_signed ? APInt::getSignedMinValue(bits) : APInt::getZero(bits));
  }
  Value* highest(const Value* like, bool is_signed) {
    return b_.CreateNot(lowest(like, is_signed));
  }
  int64_t stride_of(const Value* scalar) const { return b_.shapes.of(scalar).stride; }
  Value* first_operand(unsigned index) const { return b_.first(instruction_.getOperand(index)); }

  Value* extend() {
    Value* narrow = instruction_.getOperand(0);
    bool is_signed = isa<SExtInst>(instruction_);
    if (!is_signed && instruction_.hasNonNeg()) {
      // Active lanes are not negative, but lane 0 may lie before them, or beyond the signed range.
      is_signed = stride_of(narrow) > 0;
    } else {
      require_no_wrap(narrow, is_signed);
    }
    return b_.CreateIntCast(b_.first(narrow), instruction_.getType(), is_signed);
  }

  Value* pass_clamp(MinMaxIntrinsic& clamp) {
    Value* clamped = clamp.getLHS();
    Value* bound = clamp.getRHS();
    if (b_.shapes.of(clamped).is_uniform()) std::swap(clamped, bound);
    Value* first = b_.first(clamped);
    Value* low = lowest(first, clamp.isSigned());
    Value* high = highest(first, clamp.isSigned());
    (ICmpInst::isLT(clamp.getPredicate()) ? high : low) = b_.first(bound);
    if (stride_of(clamped) == 0) return b_.copy_for_first(clamp);
    require(b_.CreateICmp(CmpInst::getNonStrictPredicate(clamp.getPredicate()), first,
                          b_.first(bound)));
    require_within(first, stride_of(clamped), low, high);
    return first;
  }

  /// Requires that `remainder` stays within `0..last` as the first operand advances.
  void require_one_row(Value* remainder, Value* last) {
    require_within(remainder, stride_of(instruction_.getOperand(0)), lowest(last, false), last);
  }

  Value* shift() {
    Value* shifted = instruction_.getOperand(0);
    if (stride_of(&instruction_) != 0) {
      require_no_wrap(shifted, instruction_.getOpcode() == Instruction::AShr);
    } else {
      Value* low_bits = b_.CreateNot(b_.CreateShl(highest(shifted, false), first_operand(1)));
      require_one_row(b_.CreateAnd(first_operand(0), low_bits), low_bits);
    }
    return b_.copy_for_first(instruction_);
  }

  Value* keep_low_bits() {
    Value* kept = first_operand(1);
    Value* first = b_.copy_for_first(instruction_);
    Value* next = b_.CreateAdd(kept, ConstantInt::get(kept->getType(), 1));
    require(b_.CreateIsNull(b_.CreateAnd(kept, next)));
    require_one_row(first, kept);
    return first;
  }

  Value* divide() {
    Value* dividend = b_.CreateFreeze(first_operand(0));
    Value* one = ConstantInt::get(dividend->getType(), 1);
    Value* divisor =
        b_.CreateBinaryIntrinsic(Intrinsic::umax, b_.CreateFreeze(first_operand(1)), one);
    const bool is_signed = is_signed_division(instruction_);
    if (is_signed) require(b_.CreateIsNotNeg(b_.CreateOr(dividend, divisor)));
    require_no_wrap(instruction_.getOperand(0), is_signed);
    Value* remainder = b_.CreateURem(dividend, divisor);
    require_one_row(remainder, b_.CreateSub(divisor, one));
    return is_remainder(instruction_) ? remainder : b_.CreateUDiv(dividend, divisor);
  }

  Wide choose(SelectInst& select) {
    const bool on_true = b_.shapes.usual_choice(select) == select.getTrueValue();
    Value* usual = on_true ? select.getTrueValue() : select.getFalseValue();
    Value* condition = b_.lanes(select.getCondition());
    require(b_.holds(usual));
    require(b_.CreateNot(b_.any(b_.where(on_true ? b_.CreateNot(condition) : condition))));
    return {.first = b_.first(usual), .holds = holds_};
  }

  GroupBuilder& b_;
  Instruction& instruction_;
  Value* holds_;
};

}  // namespace

bool is_arithmetic(const Instruction& instruction) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    return isa<WithOverflowInst>(call) || (isTriviallyVectorizable(id) && id != Intrinsic::powi);
  }
  return isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst,
             FreezeInst, ExtractValueInst, InsertValueInst>(instruction);
}

Value* widen_arithmetic(GroupBuilder& builder, Instruction& instruction) {
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return widen_intrinsic(builder, *call);
  if (instruction.isIntDivRem()) return widen_division(builder, cast<BinaryOperator>(instruction));
  const auto* select = dyn_cast<SelectInst>(&instruction);
  if (select && select->getType()->isAggregateType()) {
    Value* chosen = builder.lanes(instruction.getOperand(0));
    Value* if_true = builder.lanes(instruction.getOperand(1));
    return builder.blend(chosen, if_true, builder.lanes(instruction.getOperand(2)));
  }
  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(builder.wide(instruction.getType()));
  // An address may mix scalars and vectors. It is uniform only until some operand is a vector.
  const bool keeps_scalars = isa<GetElementPtrInst>(copy);
  for (Use& operand : copy->operands()) {
    const bool is_scalar = keeps_scalars && builder.shapes.of(operand).is_uniform();
    operand = is_scalar ? builder.first(operand) : builder.lanes(operand);
  }
  return builder.Insert(copy, instruction.getName());
}

Wide follow_stride(GroupBuilder& builder, Instruction& instruction) {
  return StrideFollower(builder, instruction).follow();
}

}  // namespace sunda::codegen::widening
