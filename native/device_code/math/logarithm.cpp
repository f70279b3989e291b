#include "device_code/math/logarithm.h"

#include "device_code/math/math.h"

namespace sunda::math {
namespace {

SUNDA_INLINE Wide logarithm(Factors x) {
  const Wide u = series_argument(x.f);
  const double square = u.hi * u.hi;
  return add_doublings(x.k, {u.hi, fma(square * u.hi, polynomial(kLog, square), u.lo)});
}

SUNDA_INLINE double natural(Wide logarithm) { return rounded(logarithm); }
SUNDA_INLINE double decimal(Wide logarithm) { return rounded(product(logarithm, kInverseLn10)); }

template <double InBase(Wide)>
SUNDA_RARE double logarithm_of_unusual(double x) {
  return with_special_cases(InBase(logarithm(factor_positive(x))), x);
}

template <double InBase(Wide)>
SUNDA_INLINE double logarithm_of_any(double x) {
  double result = InBase(logarithm(factor_normal(x)));
  // One comparison tells that x is positive, normal and finite.
  if (bits_of(x) - bits_of(kMinNormal) >= bits_of(kInfinity) - bits_of(kMinNormal)) [[unlikely]] {
    result = logarithm_of_unusual<InBase>(x);
  }
  return result;
}

}  // namespace

extern "C" double sunda_math_log(double x) { return logarithm_of_any<natural>(x); }
extern "C" double sunda_math_log10(double x) { return logarithm_of_any<decimal>(x); }

extern "C" double sunda_math_log1p(double x) {
  const Wide sum = exact_sum(1, x);
  const Factors factors = factor_normal(sum.hi);
  // Near 0, x is f itself. Elsewhere the sum's rounding error adds a term.
  const bool small = factors.k == 0;
  const Wide head = logarithm({factors.k, small ? x : factors.f});
  const double result = head.hi + (head.lo + (small ? 0 : sum.lo) / sum.hi);
  return copy_sign(with_special_cases(result, sum.hi), x);
}

}  // namespace sunda::math
