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

}  // namespace sunda::math
