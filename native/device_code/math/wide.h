// Arithmetic with about twice a double's precision.
#pragma once
#include "device_code/math/bits.h"

namespace sunda::math {

/// The sum `hi + lo`, not yet rounded. `lo` is much the smaller, but may exceed an ulp of `hi`.
struct Wide {
  double hi;
  double lo = -0.0;  ///< Adding this zero changes nothing, so the compiler leaves it out.
};

SUNDA_INLINE double rounded(Wide x) { return x.hi + x.lo; }
SUNDA_INLINE Wide select(bool first, Wide a, Wide b) {
  return {first ? a.hi : b.hi, first ? a.lo : b.lo};
}

/// For a factor that is 0 or a power of two, of either sign.
SUNDA_INLINE Wide scaled(Wide x, double factor) { return {x.hi * factor, x.lo * factor}; }

/// Exact, if `large` is 0 or has at least the exponent of `small`.
SUNDA_INLINE Wide ordered_sum(double large, double small) {
  const double hi = large + small;
  return {hi, (large - hi) + small};
}

SUNDA_INLINE Wide ordered_sum(Wide large, Wide small) {
  const Wide head = ordered_sum(large.hi, small.hi);
  return {head.hi, head.lo + (large.lo + small.lo)};
}

/// Brings `lo` within half an ulp of `hi`.
SUNDA_INLINE Wide normalised(Wide x) { return ordered_sum(x.hi, x.lo); }

SUNDA_INLINE Wide exact_sum(double a, double b) {
  const double hi = a + b;
  const double from_b = hi - a;
  return {hi, (a - (hi - from_b)) + (b - from_b)};
}

SUNDA_INLINE Wide exact_product(double a, double b) { return {a * b, fma(a, b, -(a * b))}; }

SUNDA_INLINE Wide product(Wide a, double b) {
  const Wide head = exact_product(a.hi, b);
  return {head.hi, fma(a.lo, b, head.lo)};
}

/// It leaves out `a.lo * b.lo`.
SUNDA_INLINE Wide product(Wide a, Wide b) {
  const Wide head = product(a, b.hi);
  return {head.hi, fma(a.hi, b.lo, head.lo)};
}

/// For a normalised `b`.
SUNDA_INLINE Wide quotient(Wide a, Wide b) {
  const double inverse = 1 / b.hi;
  const double hi = a.hi * inverse;
  return {hi, fma(-hi, b.lo, fma(-hi, b.hi, a.hi) + a.lo) * inverse};
}

/// For a normalised `x`.
SUNDA_INLINE Wide square_root(Wide x) {
  const double hi = sqrt(x.hi);
  return {hi, (fma(-hi, hi, x.hi) + x.lo) / at_least(hi + hi, kMinNormal)};
}

}  // namespace sunda::math
