// Newton's method, and then Markstein's correction by the exact residual. Whether so few steps
// round correctly depends on the chip's estimates, so each operation takes the steps that NVIDIA's
// takes.
#include "codegen/gpu/quick_arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <bit>

namespace sunda::codegen {
namespace {

using namespace llvm;

class Refiner {
 public:
  Refiner(IRBuilder<>& builder, Type* type)
      : b_(builder), type_(type), is_double_(type->isDoubleTy()) {}

  QuickResult divide(Value* dividend, Value* divisor) {
    Value* minus_divisor = b_.CreateFNeg(divisor);
    Value* inverse =
        estimate(Intrinsic::nvvm_rcp_approx_ftz_f, Intrinsic::nvvm_rcp_approx_ftz_d, divisor);
    if (is_double_) {
      // The lowest bit decides a tie for a divisor whose significand is all ones.
      inverse = from_bits(b_.CreateOr(to_bits(inverse), 1));
      Value* error = fma(minus_divisor, inverse, number(1));
      inverse = fma(inverse, fma(error, error, error), inverse);
    }
    inverse = fma(inverse, fma(minus_divisor, inverse, number(1)), inverse);
    Value* rough = b_.CreateFMul(dividend, inverse);
    Value* quotient = fma(inverse, fma(minus_divisor, rough, dividend), rough);
    // What overflows on the way makes the quotient a NaN.
    return {quotient, {is_not_tiny(dividend), is_not_tiny(inverse), is_not_tiny(quotient)}};
  }

  QuickResult square_root(Value* square) {
    Value* inverse =
        estimate(Intrinsic::nvvm_rsqrt_approx_ftz_f, Intrinsic::nvvm_rsqrt_approx_ftz_d, square);
    if (is_double_) {
      Value* error = fma(square, b_.CreateFNeg(b_.CreateFMul(inverse, inverse)), number(1));
      inverse = fma(fma(error, number(0.375), number(0.5)), b_.CreateFMul(inverse, error), inverse);
    }
    Value* rough = b_.CreateFMul(square, inverse);
    Value* residual = fma(rough, b_.CreateFNeg(rough), square);
    // A negative, zero or infinite square makes the root a NaN.
    Value* root = fma(residual, b_.CreateFMul(inverse, number(0.5)), rough);
    return {root, {is_above(root, is_double_ ? 0x1p-480 : 0x1p-50)}};
  }

 private:
  Value* number(double value) const { return ConstantFP::get(type_, value); }
  Value* to_bits(Value* value) { return b_.CreateBitCast(value, b_.getInt64Ty()); }
  Value* from_bits(Value* bits) { return b_.CreateBitCast(bits, type_); }
  Value* fma(Value* a, Value* b, Value* c) {
    return b_.CreateIntrinsic(Intrinsic::fma, type_, {a, b, c});
  }
  Value* estimate(Intrinsic::ID for_float, Intrinsic::ID for_double, Value* operand) {
    return b_.CreateIntrinsic(is_double_ ? for_double : for_float, {}, operand);
  }

  /// So large that a residual of its size cannot underflow.
  Value* is_not_tiny(Value* value) { return is_above(value, is_double_ ? 0x1p-960 : 0x1p-100); }

  /// Compares a magnitude, and is false for a NaN. Read as a float, the upper half of a double does
  /// as well, but for the very largest, and spares the scarce units for doubles.
  Value* is_above(Value* value, double limit) {
    auto narrow_limit = static_cast<float>(limit);
    if (is_double_) {
      narrow_limit =
          std::bit_cast<float>(static_cast<uint32_t>(std::bit_cast<uint64_t>(limit) >> 32));
      Value* upper = b_.CreateTrunc(b_.CreateLShr(to_bits(value), 32), b_.getInt32Ty());
      // After a plain cast, taking the magnitude would become an instruction of its own.
      value = b_.CreateIntrinsic(Intrinsic::nvvm_bitcast_i2f, {}, upper);
    }
    return b_.CreateFCmpOGE(b_.CreateUnaryIntrinsic(Intrinsic::fabs, value),
                            ConstantFP::get(b_.getFloatTy(), narrow_limit));
  }

  IRBuilder<>& b_;
  Type* type_;
  const bool is_double_;
};

}  // namespace

bool has_quick_form(const Instruction& operation) {
  const auto* call = dyn_cast<IntrinsicInst>(&operation);
  return operation.getOpcode() == Instruction::FDiv ||
         (call != nullptr && call->getIntrinsicID() == Intrinsic::sqrt);
}

QuickResult build_quick_form(IRBuilder<>& builder, Instruction& operation) {
  Refiner refiner(builder, operation.getType());
  return isa<CallInst>(operation)
             ? refiner.square_root(operation.getOperand(0))
             : refiner.divide(operation.getOperand(0), operation.getOperand(1));
}

}  // namespace sunda::codegen
