#include "device_code/math/coefficients.h"
#include "device_code/math/math.h"

namespace sunda::math {
namespace {

constexpr double kTanOfEighthPi = 0.41421356237309503;

/// eighth_turns * pi/4 + rest.
struct Angle {
  double eighth_turns;
  Wide rest;
};

SUNDA_INLINE double radians(Angle angle) {
  // The first part of pi/2 ends in three zero bits, so its product is exact.
  const Wide turns = {angle.eighth_turns * (kHalfPi[0] / 2), angle.eighth_turns * (kHalfPi[1] / 2)};
  return rounded(ordered_sum(turns, angle.rest));
}

SUNDA_INLINE Angle subtracted_from(double eighth_turns, Angle angle) {
  return {eighth_turns - angle.eighth_turns, scaled(angle.rest, -1)};
}

SUNDA_INLINE Angle mirrored_if(bool mirror, Angle angle) {
  const Angle mirrored = subtracted_from(4, angle);
  return {mirror ? mirrored.eighth_turns : angle.eighth_turns,
          select(mirror, mirrored.rest, angle.rest)};
}

/// For x >= 0. Above 1/2, asin x = pi/2 - 2 asin sqrt((1 - x) / 2).
SUNDA_INLINE Angle arcsine(double x) {
  const bool large = x > 0.5;
  const double square = large ? fma(-0.5, x, 0.5) : x * x;
  const Wide sine = select(large, square_root({square}), {x});
  const double tail =
      fma(sine.hi * square, polynomial(kAsin, square), sine.lo * fma(0.5, square, 1));
  return {large ? 2.0 : 0.0, scaled({sine.hi, tail}, large ? -2 : 1)};
}

/// The angle of a point in the first quadrant, which is turned to within pi/8 of the x axis.
SUNDA_INLINE Angle arctangent(double y, double x) {
  const double cosine = y * kTanOfEighthPi > x ? 0 : 1;
  const double sine = y > x * kTanOfEighthPi ? 1 : 0;
  const Wide slope = quotient(exact_sum(cosine * y, -sine * x), exact_sum(cosine * x, sine * y));
  const double square = slope.hi * slope.hi;
  const double tail =
      fma(slope.hi * square, polynomial(kAtan, square), fma(-square, slope.lo, slope.lo));
  return {sine + (1 - cosine), {slope.hi, tail}};
}

/// Moves a point along its ray, to where its coordinates can be added and inverted.
SUNDA_INLINE double bring_into_range(double coordinate, double other) {
  if (coordinate == kInfinity) return 1;
  if (other == kInfinity) return 0;
  return coordinate * (coordinate + other < 1 ? 0x1p200 : 0x1p-100);
}

}  // namespace

extern "C" double sunda_math_asin(double x) { return copy_sign(radians(arcsine(abs(x))), x); }

extern "C" double sunda_math_acos(double x) {
  return radians(mirrored_if(x < 0, subtracted_from(2, arcsine(abs(x)))));
}

extern "C" double sunda_math_atan(double x) {
  return copy_sign(radians(arctangent(at_most(abs(x), 0x1p100), 1)), x);
}

extern "C" double sunda_math_atan2(double y, double x) {
  double height = abs(y), width = abs(x);
  const double sum = height + width;
  if (sum < 0x1p-900 || sum > 0x1p1000) [[unlikely]] {
    height = bring_into_range(abs(y), abs(x));
    width = sum == 0 ? 1 : bring_into_range(abs(x), abs(y));
  }
  return copy_sign(radians(mirrored_if(bits_of(x) >= kSignBit, arctangent(height, width))), y);
}

}  // namespace sunda::math
