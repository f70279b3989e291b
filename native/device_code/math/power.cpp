#include "device_code/math/exponential.h"
#include "device_code/math/logarithm.h"
#include "device_code/math/math.h"

namespace sunda::math {
namespace {

/// Good to about 2^-68, because a power multiplies the error by up to 745.
SUNDA_INLINE Wide precise_logarithm(double x) {
  const Factors factors = factor_positive(x);
  const Wide u = series_argument(factors.f);
  const Wide square = product(u, u);
  const Wide fifth = ordered_sum(kEightieth, {square.hi * polynomial(kPreciseLog, square.hi)});
  const Wide third = ordered_sum(kTwelfth, product(square, fifth));
  return normalised(add_doublings(factors.k, ordered_sum(u, product(product(square, u), third))));
}

SUNDA_INLINE double power_of_magnitude(double x, double y) {
  const Wide logarithm = precise_logarithm(x);
  const Wide exponent = product({with_special_cases(logarithm.hi, x), logarithm.lo}, y);
  const auto [k, r] = split_exponent(exponent.hi);
  const Wide grown = precise_expm1({r.hi, r.lo + exponent.lo});
  return scale_exponential(rounded(ordered_sum({1, -0.0}, grown)), k, exponent.hi);
}

SUNDA_INLINE bool is_integer(double x) { return trunc(x) == x; }

}  // namespace

extern "C" double sunda_math_pow(double x, double y) {
  // Exponents are mostly constants, so these tests mostly fold away.
  if (y == 2) return x * x;
  if (y == 0.5) return x == -kInfinity ? kInfinity : sqrt(x + 0.0);
  if (y == 0) return 1;

  const double magnitude = power_of_magnitude(abs(x), y);
  if (!is_integer(y)) return x < 0 && x > -kInfinity ? kNan : magnitude;
  return is_integer(0.5 * y) ? magnitude : copy_sign(magnitude, x);
}

}  // namespace sunda::math
