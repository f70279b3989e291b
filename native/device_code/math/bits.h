// The representation of doubles, and the correctly rounded operations that every device has.
#pragma once
#include <cstdint>

#define SUNDA_INLINE [[gnu::always_inline]] inline
/// For a rare path that is too large to copy into each caller.
#define SUNDA_RARE [[gnu::noinline, gnu::const]] static

namespace sunda::math {

inline constexpr double kInfinity = __builtin_inf();
inline constexpr double kNan = __builtin_nan("");
inline constexpr double kMinNormal = 0x1p-1022;
inline constexpr int kFractionBits = 52;
inline constexpr int kExponentBias = 1023;
inline constexpr uint64_t kSignBit = uint64_t{1} << 63;
inline constexpr uint64_t kFractionMask = (uint64_t{1} << kFractionBits) - 1;

SUNDA_INLINE uint64_t bits_of(double x) { return __builtin_bit_cast(uint64_t, x); }
SUNDA_INLINE double from_bits(uint64_t bits) { return __builtin_bit_cast(double, bits); }

SUNDA_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
SUNDA_INLINE double abs(double x) { return __builtin_fabs(x); }
SUNDA_INLINE double sqrt(double x) { return __builtin_sqrt(x); }
SUNDA_INLINE double trunc(double x) { return __builtin_trunc(x); }
SUNDA_INLINE double copy_sign(double x, double sign) { return __builtin_copysign(x, sign); }
SUNDA_INLINE bool is_nan(double x) { return __builtin_isnan(x); }

/// These keep a NaN in `x`.
SUNDA_INLINE double at_most(double x, double limit) { return x > limit ? limit : x; }
SUNDA_INLINE double at_least(double x, double limit) { return x < limit ? limit : x; }

/// Negates `x` if the top bit of `sign` is set.
SUNDA_INLINE double flip_sign(double x, uint64_t sign) {
  return from_bits(bits_of(x) ^ (sign & kSignBit));
}

/// A small integer in two forms. Only AVX-512 can convert vectors between the two, but adding
/// `kShift` to a double leaves its integer part in the low bits.
struct Integer {
  static constexpr double kShift = 0x1.8p52;

  double value;
  uint64_t bits;  ///< Only the low 51 count.
};

SUNDA_INLINE Integer round_product(double a, double b) {
  const double shifted = fma(a, b, Integer::kShift);
  return {shifted - Integer::kShift, bits_of(shifted)};
}

/// The unbiased exponent of the positive double with these bits.
SUNDA_INLINE double exponent_of(uint64_t bits) {
  return from_bits(bits_of(Integer::kShift) | bits >> kFractionBits) -
         (Integer::kShift + kExponentBias);
}

/// x * 2^k, if both that and x are normal.
SUNDA_INLINE double scale(double x, Integer k) {
  return from_bits(bits_of(x) + (k.bits << kFractionBits));
}

/// The terms `First`, `First + Step`, ... as a polynomial in x, by Horner's rule.
template <int First, int Step, int Terms>
SUNDA_INLINE double horner(const double (&terms)[Terms], double x) {
  if constexpr (First + Step >= Terms) {
    return terms[First];
  } else {
    return fma(horner<First + Step, Step>(terms, x), x, terms[First]);
  }
}

/// A long polynomial runs as two chains, which halves its latency.
template <int Terms>
SUNDA_INLINE double polynomial(const double (&terms)[Terms], double x) {
  if constexpr (Terms < 8) {
    return horner<0, 1>(terms, x);
  } else {
    return fma(fma(horner<2, 2>(terms, x * x), x, horner<1, 2>(terms, x * x)), x, terms[0]);
  }
}

}  // namespace sunda::math
