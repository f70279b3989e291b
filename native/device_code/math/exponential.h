// e^x as 2^k * e^r, with |r| at most ln(2) / 2.
#pragma once
#include "device_code/math/coefficients.h"

namespace sunda::math {

/// Up to here, e^x and e^-x are normal.
inline constexpr double kModerateExponent = 708;

struct Exponent {
  Integer k;
  Wide r;
};

SUNDA_INLINE Exponent split_exponent(double x) {
  const Integer k = round_product(x, kInverseLn2.hi);
  return {k, {fma(-k.value, kLn2.hi, x), -k.value * kLn2.lo}};
}

/// e^r - 1, good to about 2^-57.
SUNDA_INLINE Wide precise_expm1(Wide r) {
  const Wide x = normalised(r);
  const Wide square = exact_product(x.hi, x.hi);
  const Wide head = ordered_sum(x.hi, 0.5 * square.hi);
  const double small = fma(x.lo, head.hi, x.lo) + fma(0.5, square.lo, head.lo);
  return {head.hi, fma(square.hi * x.hi, polynomial(kExpm1, x.hi), small)};
}

/// `significand * 2^k`, which stands for e^x, for any x. Underflow is common in some programs, so
/// even the rare path is short.
SUNDA_INLINE double scale_exponential(double significand, Integer k, double x) {
  double result = scale(significand, k);
  if (!(abs(x) < kModerateExponent)) [[unlikely]] {
    constexpr int kHeadroom = 128;
    constexpr double kOutOfRange = 750;
    const Integer nearer = {.value = 0, .bits = x > 0 ? k.bits - kHeadroom : k.bits + kHeadroom};
    const double limit = x < 0 ? 0 : x * kInfinity;
    result =
        (abs(x) < kOutOfRange ? scale(significand, nearer) : limit) * (x > 0 ? 0x1p128 : 0x1p-128);
  }
  return result;
}

}  // namespace sunda::math
