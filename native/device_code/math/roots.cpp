#include "device_code/math/coefficients.h"
#include "device_code/math/math.h"

namespace sunda::math {
namespace {

constexpr double kThird = 1.0 / 3;
constexpr double kCubeRootOfHalf = 0.7937005259840998;

/// Of a positive, normal x = 8^k * m, with m in [1, 8).
SUNDA_INLINE double cube_root(double x) {
  const double exponent = exponent_of(bits_of(x));
  const Integer k = round_product(exponent - 1, kThird);
  const double m = scale(x, {.value = -3 * k.value, .bits = -3 * k.bits});

  // Newton's method needs no division for the inverse root. Its last step is on the root itself.
  const double estimate =
      polynomial(kInverseCbrt, from_bits((bits_of(x) & kFractionMask) | bits_of(1))) *
      (m < 2 ? 1 : kCubeRootOfHalf) * (m < 4 ? 1 : kCubeRootOfHalf);
  const double inverse =
      fma(fma(-m * estimate, estimate * estimate, 1), kThird * estimate, estimate);
  const double root = m * (inverse * inverse);
  const Wide square = exact_product(root, root);
  const double shortfall = fma(-square.lo, root, fma(-square.hi, root, m));
  return scale(fma(shortfall, kThird * (inverse * inverse), root), k);
}

}  // namespace

extern "C" double sunda_math_cbrt(double x) {
  const bool subnormal = abs(x) < kMinNormal;
  const double root = cube_root(abs(x) * (subnormal ? 0x1p54 : 1)) * (subnormal ? 0x1p-18 : 1);
  return x != 0 && abs(x) < kInfinity ? copy_sign(root, x) : x;
}

extern "C" double sunda_math_hypot(double x, double y) {
  const bool x_is_longer = abs(x) > abs(y);
  const double longer = abs(x_is_longer ? x : y), shorter = abs(x_is_longer ? y : x);
  // Scaling keeps the squares, and their rounding errors, in range.
  const double factor = (longer > 0x1p400 ? 0x1p-700 : 1) * (longer < 0x1p-400 ? 0x1p700 : 1);
  const double inverse = from_bits(2 * bits_of(1) - bits_of(factor));
  const double a = longer * factor, b = shorter * factor;
  const double length = rounded(square_root(ordered_sum(exact_product(a, a), exact_product(b, b))));
  return abs(x) == kInfinity || abs(y) == kInfinity ? kInfinity : length * inverse;
}

}  // namespace sunda::math
