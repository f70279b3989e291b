// Sine, cosine and tangent. The common path comes before any branch, so that the sine and cosine of
// one argument share it once they are inlined.
#include "device_code/math/coefficients.h"
#include "device_code/math/math.h"

namespace sunda::math {
namespace {

/// Below this, three doubles hold enough of pi/2.
constexpr double kLargeAngle = 0x1p40;

/// quarter_turns * pi/2 + rest, modulo a full turn, with |rest| at most about pi/4.
struct Angle {
  uint64_t quarter_turns;
  Wide rest;
};

SUNDA_INLINE Angle reduce(double x) {
  const Integer k = round_product(x, kTwoOverPi.hi);
  // Both `head` and `head - hi` are exact.
  const double head = fma(-k.value, kHalfPi[0], x);
  const double hi = head - k.value * kHalfPi[1];
  return {k.bits, {hi, fma(-k.value, kHalfPi[2], fma(-k.value, kHalfPi[1], head - hi))}};
}

/// The 64 bits of `kTwoOverPiWords` that start at bit `first`.
SUNDA_INLINE uint64_t two_over_pi_bits(unsigned first) {
  const unsigned word = first / 64, shift = first % 64;
  return kTwoOverPiWords[word] << shift | kTwoOverPiWords[word + 1] >> 1 >> (63 - shift);
}

/// Payne and Hanek's method: of 2/pi, the earlier bits only add full turns, and the later ones too
/// little to matter.
SUNDA_INLINE Angle reduce_large(double x) {
  using Bits128 = unsigned __int128;
  const uint64_t significand = (bits_of(x) & kFractionMask) + kFractionMask + 1;
  const unsigned first = (bits_of(x) >> kFractionBits) - kExponentBias - kFractionBits + 62;
  // x * 2/pi modulo 4, with 126 bits after the point.
  const Bits128 window = Bits128{two_over_pi_bits(first)} << 64 | two_over_pi_bits(first + 64);
  const Bits128 turns =
      window * significand + (Bits128{two_over_pi_bits(first + 128)} * significand >> 64);

  // The distance to the nearest integer, in three pieces that doubles hold exactly.
  const auto distance = static_cast<__int128>(turns << 2);
  const auto piece = [&](int shift) {
    return static_cast<double>(static_cast<int64_t>(distance >> shift) & ((int64_t{1} << 43) - 1));
  };
  const auto top = static_cast<double>(static_cast<int64_t>(distance >> 86));
  const Wide head = exact_sum(top * 0x1p-42, piece(43) * 0x1p-85);
  const Wide rest = normalised({head.hi, fma(piece(0), 0x1p-128, head.lo)});
  return {static_cast<uint64_t>((turns >> 125) + 1) >> 1, product(rest, {kHalfPi[0], kHalfPi[1]})};
}

SUNDA_INLINE Wide cosine_near_zero(Wide x) {
  const double square = x.hi * x.hi;
  const double head = fma(-0.5, square, 1);
  const double tail = fma(square * x.hi, polynomial(kCos, square), -x.lo);
  return {head, fma(x.hi, tail, fma(-0.5, square, 1 - head))};
}

SUNDA_INLINE Wide sine_near_zero(Wide x) {
  const double square = x.hi * x.hi;
  return {x.hi, fma(square * x.hi, polynomial(kSin, square), x.lo * cosine_near_zero(x).hi)};
}

SUNDA_INLINE double sine(Angle angle, uint64_t more_quarter_turns) {
  const double sine = rounded(sine_near_zero(angle.rest));
  const double cosine = rounded(cosine_near_zero(angle.rest));
  const uint64_t turns = angle.quarter_turns + more_quarter_turns;
  return flip_sign((turns & 1) != 0 ? cosine : sine, turns << 62);
}

/// The errors of a quotient's operands add up, so their leading terms are made exact.
SUNDA_INLINE double tangent(Angle angle) {
  const Wide x = angle.rest;
  const Wide square = exact_product(x.hi, x.hi);
  const Wide head = cosine_near_zero(x);
  const Wide cosine = normalised({head.hi, fma(-0.5, square.lo, head.lo)});
  const Wide series = ordered_sum(kSin[0], square.hi * horner<1, 1>(kSin, square.hi));
  const Wide sine =
      normalised(ordered_sum({x.hi, x.lo * cosine.hi}, product(product(square, x.hi), series)));
  const bool odd = (angle.quarter_turns & 1) != 0;
  return flip_sign(rounded(quotient(select(odd, cosine, sine), select(odd, sine, cosine))),
                   angle.quarter_turns << 63);
}

SUNDA_RARE double sine_of_large(double x, uint64_t more_quarter_turns) {
  return x < kInfinity ? sine(reduce_large(x), more_quarter_turns) : kNan;
}

SUNDA_RARE double tangent_of_large(double x) {
  return x < kInfinity ? tangent(reduce_large(x)) : kNan;
}

/// An infinity counts as large. A NaN stays one on the common path.
SUNDA_INLINE double sine_of_positive(double x, uint64_t more_quarter_turns) {
  double result = sine(reduce(x), more_quarter_turns);
  if (x >= kLargeAngle) [[unlikely]] {
    result = sine_of_large(x, more_quarter_turns);
  }
  return result;
}

}  // namespace

extern "C" double sunda_math_sin(double x) {
  return flip_sign(sine_of_positive(abs(x), 0), bits_of(x));
}

extern "C" double sunda_math_cos(double x) { return sine_of_positive(abs(x), 1); }

extern "C" double sunda_math_tan(double x) {
  double result = tangent(reduce(abs(x)));
  if (abs(x) >= kLargeAngle) [[unlikely]] {
    result = tangent_of_large(abs(x));
  }
  return flip_sign(result, bits_of(x));
}

}  // namespace sunda::math
