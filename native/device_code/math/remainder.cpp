#include "device_code/math/bits.h"
#include "device_code/math/math.h"

namespace sunda::math {
namespace {

/// Quotients below this are integers with room to spare.
constexpr double kMaxQuotient = 0x1p52;

/// x mod y, for positive arguments whose quotient is below `kMaxQuotient`.
SUNDA_INLINE double short_remainder(double x, double y) {
  // The rounded quotient is right or one too large, and either way the remainder is exact.
  double remainder = fma(-trunc(x / y), y, x);
  return remainder < 0 ? remainder + y : remainder;
}

SUNDA_RARE double long_remainder(double x, double y) {
  if (!(x < kInfinity && y > 0)) return kNan;
  while (x >= y) {
    // Long division by y * 2^n, up to 51 bits at a time.
    double divisor = y;
    while (x / divisor >= kMaxQuotient) divisor *= 0x1p51;
    x = short_remainder(x, divisor);
  }
  return x;
}

}  // namespace

extern "C" double sunda_math_fmod(double x, double y) {
  double remainder = short_remainder(abs(x), abs(y));
  if (!(abs(x) / abs(y) < kMaxQuotient) || is_nan(remainder)) [[unlikely]] {
    remainder = long_remainder(abs(x), abs(y));
  }
  return copy_sign(remainder, x);
}

}  // namespace sunda::math
