// log x = k ln 2 + log(1 + f), with 1 + f within a factor of sqrt 2 of 1. And in turn
// log(1 + f) = 2 atanh(u / 2) for u = f / (1 + f / 2), whose series has only odd terms.
#pragma once
#include "device_code/math/coefficients.h"

namespace sunda::math {

/// 2^k * (1 + f).
struct Factors {
  double k, f;
};

SUNDA_INLINE Factors factor_normal(double x) {
  // Only its upper half is set, which saves the GPU a carry.
  const uint64_t root_of_half = bits_of(0x1.6a09ep-1);
  const uint64_t shifted = bits_of(x) + (bits_of(1) - root_of_half);
  return {exponent_of(shifted), from_bits((shifted & kFractionMask) + root_of_half) - 1};
}

SUNDA_INLINE Factors factor_positive(double x) {
  const bool subnormal = x < kMinNormal;
  const Factors factors = factor_normal(x * (subnormal ? 0x1p54 : 1));
  return {factors.k - (subnormal ? 54 : 0), factors.f};
}

SUNDA_INLINE Wide series_argument(double f) {
  const double inverse = 1 / (1 + 0.5 * f);
  const double u = f * inverse;
  return {u, fma(-u, 0.5 * f, f - u) * inverse};
}

SUNDA_INLINE Wide add_doublings(double k, Wide logarithm) {
  const Wide head = ordered_sum(k * kShortLn2.hi, logarithm.hi);
  return {head.hi, head.lo + fma(k, kShortLn2.lo, logarithm.lo)};
}

/// `logarithm`, unless x is 0, negative, infinite or NaN.
SUNDA_INLINE double with_special_cases(double logarithm, double x) {
  if (x > 0) return x < kInfinity ? logarithm : x;
  return x == 0 ? -kInfinity : kNan;
}

}  // namespace sunda::math
