#include <llvm/IR/Intrinsics.h>

#include "codegen/lowering/operations.h"
#include "compiler/interval.h"

namespace sunda::lowering {
namespace {

using namespace llvm;
using ir::Op;

/// LLVM leaves MIN / -1 undefined, where Java wraps round.
Value* divide(Emitter& b, const ir::Value& value, Value* x, Value* y) {
  const bool is_quotient = value.is(Op::kDiv);
  if (b.is_proved(value, kNonNegative))
    return is_quotient ? b.CreateUDiv(x, y) : b.CreateURem(x, y);
  Value* negates = b.is_proved(value, kNoWrap)
                       ? b.getFalse()
                       : b.CreateICmpEQ(y, Constant::getAllOnesValue(y->getType()));
  y = b.CreateSelect(negates, ConstantInt::get(y->getType(), 1), y);
  if (!is_quotient) return b.CreateSRem(x, y);
  Value* quotient = b.CreateSDiv(x, y);
  return b.CreateSelect(negates, b.CreateNeg(x), quotient);
}

Value* integer_operation(Emitter& b, const ir::Value& value, Value* x, Value* y) {
  const bool signed_fits = b.is_proved(value, kNoWrap);
  const bool unsigned_fits = signed_fits && b.is_proved(value, kNonNegative);
  if (value.op >= Op::kShl && value.op <= Op::kUshr) {
    y = b.CreateZExt(b.CreateAnd(y, x->getType()->getIntegerBitWidth() - 1), x->getType());
  }
  switch (value.op) {
    case Op::kAdd: return b.CreateAdd(x, y, "", unsigned_fits, signed_fits);
    case Op::kSub: return b.CreateSub(x, y, "", false, signed_fits);
    case Op::kMul: return b.CreateMul(x, y, "", unsigned_fits, signed_fits);
    case Op::kShl: return b.CreateShl(x, y, "", unsigned_fits, signed_fits);
    case Op::kShr: return b.CreateAShr(x, y);
    case Op::kUshr: return b.CreateLShr(x, y);
    case Op::kAnd: return b.CreateAnd(x, y);
    case Op::kOr: return b.CreateOr(x, y);
    case Op::kXor: return b.CreateXor(x, y);
    case Op::kMin: return b.CreateBinaryIntrinsic(Intrinsic::smin, x, y);
    case Op::kMax: return b.CreateBinaryIntrinsic(Intrinsic::smax, x, y);
    default: return divide(b, value, x, y);
  }
}

Value* float_operation(Emitter& b, Op op, Value* x, Value* y) {
  switch (op) {
    case Op::kAdd: return b.CreateFAdd(x, y);
    case Op::kSub: return b.CreateFSub(x, y);
    case Op::kMul: return b.CreateFMul(x, y);
    case Op::kDiv: return b.CreateFDiv(x, y);
    case Op::kMin: return b.CreateMinimum(x, y);
    case Op::kMax: return b.CreateMaximum(x, y);
    default: return b.CreateFRem(x, y);
  }
}

Value* narrow(Emitter& b, const ir::Value& value, Value* x) {
  if (value.kind == Kind::kBoolean) return b.CreateAnd(x, 1);
  const bool fits = value.kind == Kind::kInt && b.is_proved(value, kNoWrap);
  x = b.CreateTrunc(x, b.getIntNTy(8 * size_of(value.kind)), "",
                    fits && b.is_proved(value, kNonNegative), fits);
  return b.CreateIntCast(x, b.getInt32Ty(), value.kind != Kind::kChar);
}

Value* convert(Emitter& b, const ir::Value& value, Value* x) {
  Type* to = value_type(b.getContext(), value.type);
  if (x->getType()->isFloatingPointTy()) {
    if (to->isFloatingPointTy()) return b.CreateFPCast(x, to);
    return b.CreateIntrinsic(Intrinsic::fptosi_sat, {to, x->getType()}, x);
  }
  if (to->isFloatingPointTy()) return b.CreateSIToFP(x, to);
  if (value.kind != Kind::kLong) return narrow(b, value, x);
  return b.is_proved(value, kNonNegative) ? b.CreateZExt(x, to, "", true) : b.CreateSExt(x, to);
}

Value* compare(Emitter& b, ir::Predicate predicate, bool if_nan, Value* x, Value* y) {
  using P = CmpInst::Predicate;
  constexpr std::array kIntegers = {P::ICMP_EQ,  P::ICMP_NE,  P::ICMP_SLT, P::ICMP_SGE,
                                    P::ICMP_SGT, P::ICMP_SLE, P::ICMP_ULT, P::ICMP_UGE};
  constexpr std::array kFloats = {P::FCMP_OEQ, P::FCMP_ONE, P::FCMP_OLT,
                                  P::FCMP_OGE, P::FCMP_OGT, P::FCMP_OLE};
  const auto index = static_cast<size_t>(predicate);
  if (x->getType()->isIntegerTy()) return b.CreateICmp(kIntegers[index], x, y);
  return b.CreateFCmp(if_nan ? CmpInst::getUnorderedPredicate(kFloats[index]) : kFloats[index], x,
                      y);
}

Value* order(Emitter& b, int64_t if_nan, Value* x, Value* y) {
  Value* above = b.CreateZExt(compare(b, ir::Predicate::kGt, if_nan > 0, x, y), b.getInt32Ty());
  Value* below = b.CreateZExt(compare(b, ir::Predicate::kLt, if_nan < 0, x, y), b.getInt32Ty());
  return b.CreateSub(above, below);
}

Value* math(Emitter& b, StringRef name, SmallVector<Value*> operands) {
  Type* type = operands[0]->getType();
  if (!name.starts_with("llvm.")) return b.call(name, type, operands);
  const Intrinsic::ID id = Function::lookupIntrinsicID(name);
  if (id == Intrinsic::ctlz || id == Intrinsic::cttz) operands.push_back(b.getFalse());
  return b.CreateIntrinsic(id, type, operands);
}

}  // namespace

Value* lower_arithmetic(Emitter& b, const ir::Value& value) {
  SmallVector<Value*> x;
  for (const ir::Value* argument : value.args) x.push_back(b[argument]);
  switch (value.op) {
    case Op::kNeg: return b.CreateFNeg(x[0]);
    case Op::kConvert: return convert(b, value, x[0]);
    case Op::kBitcast: return b.CreateBitCast(x[0], value_type(b.getContext(), value.type));
    case Op::kCompare: return compare(b, value.predicate, value.bits == 1, x[0], x[1]);
    case Op::kOrder: return order(b, value.bits, x[0], x[1]);
    case Op::kSelect: return b.CreateSelect(x[0], x[1], x[2]);
    case Op::kMath: return math(b, value.function, x);
    default: break;
  }
  return x[0]->getType()->isIntegerTy() ? integer_operation(b, value, x[0], x[1])
                                        : float_operation(b, value.op, x[0], x[1]);
}

}  // namespace sunda::lowering
