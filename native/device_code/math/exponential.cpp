#include "device_code/math/exponential.h"

#include "device_code/math/math.h"

namespace sunda::math {
namespace {

/// From here on, e^x swamps 1, and 1 swamps e^-x.
constexpr double kSaturation = 40;

/// e^x * 2^doublings.
SUNDA_INLINE double exponential(double x, int doublings) {
  auto [k, r] = split_exponent(x);
  const double tail = fma(rounded(r) * rounded(r), polynomial(kExp, rounded(r)), r.lo);
  k.bits += doublings;
  return scale_exponential(1 + (r.hi + tail), k, x);
}

SUNDA_RARE double large_exponential(double x, int doublings) { return exponential(x, doublings); }

/// For -kSaturation <= x <= kModerateExponent.
SUNDA_INLINE Wide moderate_expm1(double x) {
  const auto [k, r] = split_exponent(x);
  const double power = scale(1, k);
  return ordered_sum(exact_sum(power, -1), scaled(precise_expm1(r), power));
}

}  // namespace

extern "C" double sunda_math_exp(double x) { return exponential(x, 0); }

extern "C" double sunda_math_expm1(double x) {
  double result = rounded(moderate_expm1(at_least(x, -kSaturation)));
  if (x > kModerateExponent) [[unlikely]] {
    result = large_exponential(x, 0);
  }
  return copy_sign(result, x);
}

extern "C" double sunda_math_sinh(double x) {
  const double grown = rounded(moderate_expm1(abs(x)));
  double result = 0.5 * (grown + grown / (grown + 1));
  if (abs(x) > kModerateExponent) [[unlikely]] {
    result = large_exponential(abs(x), -1);
  }
  return copy_sign(result, x);
}

extern "C" double sunda_math_cosh(double x) {
  const double half = exponential(abs(x), -1);
  return half + 0.25 / half;
}

extern "C" double sunda_math_tanh(double x) {
  const Wide grown = normalised(moderate_expm1(at_most(2 * abs(x), kSaturation)));
  const Wide divisor = exact_sum(grown.hi, 2);
  return copy_sign(rounded(quotient(grown, {divisor.hi, divisor.lo + grown.lo})), x);
}

}  // namespace sunda::math
