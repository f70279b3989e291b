#include "compiler/interval.h"

#include <bit>
#include <limits>

namespace sunda {
namespace {

using ir::Op;
using ir::Predicate;
using Wide = __int128;

template <class T>
constexpr Interval kLimits = {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};

/// For an operation that is monotonic in each operand.
template <class Apply>
Outcome from_corners(Kind kind, Interval a, Interval b, Apply apply) {
  const auto [low, high] =
      std::minmax<Wide>({apply(Wide{a.low}, Wide{b.low}), apply(Wide{a.low}, Wide{b.high}),
                         apply(Wide{a.high}, Wide{b.low}), apply(Wide{a.high}, Wide{b.high})});
  const Interval all = Interval::all_of(kind);
  if (low < all.low || high > all.high) return {all};
  return {{static_cast<int64_t>(low), static_cast<int64_t>(high)},
          static_cast<uint8_t>(kNoWrap | (a.low >= 0 && b.low >= 0 ? kNonNegative : 0))};
}

Outcome remainder(Interval a, Interval b) {
  if (a.low < 0) return {{1 - b.high, b.high - 1}, kNoWrap};
  const bool in_one_period = b.is_single() && a.low / b.low == a.high / b.low;
  return {in_one_period ? Interval{a.low % b.low, a.high % b.low}
                        : Interval{0, std::min(a.high, b.high - 1)},
          kNoWrap | kNonNegative};
}

Outcome shift(Op op, Kind kind, Interval a, Interval distance) {
  const int bits = 8 * size_of(kind);
  if (distance.low < 0 || distance.high >= bits) return {Interval::all_of(kind)};
  if (op == Op::kShl)
    return from_corners(kind, a, distance, [](Wide x, Wide n) { return x * (Wide{1} << n); });
  if (op == Op::kShr || a.low >= 0)
    return from_corners(kind, a, distance, [](Wide x, Wide n) { return x >> n; });
  if (distance.low == 0) return {Interval::all_of(kind)};
  return {{0, Interval::all_of(kind).high >> (distance.low - 1)}};
}

Interval bitwise(Op op, Kind kind, Interval a, Interval b) {
  if (kind == Kind::kBoolean && op != Op::kXor) {
    return op == Op::kAnd ? Interval{a.low & b.low, a.high & b.high}
                          : Interval{a.low | b.low, a.high | b.high};
  }
  if (op == Op::kAnd && (a.low >= 0 || b.low >= 0)) {
    return {0, std::min(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
  }
  if (a.low < 0 || b.low < 0) return Interval::all_of(kind);
  return {0, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a.high | b.high) + 1) - 1)};
}

}  // namespace

Interval Interval::all_of(Kind kind) {
  switch (kind) {
    case Kind::kBoolean: return {0, 1};
    case Kind::kByte: return kLimits<int8_t>;
    case Kind::kChar: return kLimits<uint16_t>;
    case Kind::kShort: return kLimits<int16_t>;
    case Kind::kInt: return kLimits<int32_t>;
    default: return kLimits<int64_t>;
  }
}

Interval Interval::where(Predicate predicate, Interval other) const {
  if (is_empty() || other.is_empty()) return {};
  const auto within = [&](Wide least, Wide most) {
    if (least > high || most < low || least > most) return Interval{};
    return Interval{static_cast<int64_t>(std::max<Wide>(low, least)),
                    static_cast<int64_t>(std::min<Wide>(high, most))};
  };
  switch (predicate) {
    case Predicate::kEq: return within(other.low, other.high);
    case Predicate::kNe:
      if (!other.is_single()) return *this;
      return within(Wide{low} + (low == other.low ? 1 : 0),
                    Wide{high} - (high == other.low ? 1 : 0));
    case Predicate::kLt: return within(low, Wide{other.high} - 1);
    case Predicate::kLe: return within(low, other.high);
    case Predicate::kGt: return within(Wide{other.low} + 1, high);
    case Predicate::kGe: return within(other.low, high);
    case Predicate::kBelow: return other.low < 0 ? *this : within(0, Wide{other.high} - 1);
    case Predicate::kNotBelow: return low < 0 || other.low < 0 ? *this : within(other.low, high);
  }
  return *this;
}

Outcome evaluate(const ir::Value& value, std::span<const Interval> operands) {
  const Kind kind = value.type;
  const Interval a = operands[0], b = operands.size() > 1 ? operands[1] : Interval::of(0);
  const Outcome unknown{Interval::all_of(kind)};
  switch (value.op) {
    case Op::kAdd: return from_corners(kind, a, b, std::plus());
    case Op::kSub: return from_corners(kind, a, b, std::minus());
    case Op::kMul: return from_corners(kind, a, b, std::multiplies());
    case Op::kDiv: return b.low > 0 ? from_corners(kind, a, b, std::divides()) : unknown;
    case Op::kRem: return b.low > 0 ? remainder(a, b) : unknown;
    case Op::kShl:
    case Op::kShr:
    case Op::kUshr: return shift(value.op, kind, a, b);
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return {bitwise(value.op, kind, a, b)};
    case Op::kMin: return {{std::min(a.low, b.low), std::min(a.high, b.high)}};
    case Op::kMax: return {{std::max(a.low, b.low), std::max(a.high, b.high)}};
    case Op::kConvert: return from_corners(value.kind, a, b, std::plus());
    case Op::kCompare:
      return {{a.where(negated(value.predicate), b).is_empty() ? 1 : 0,
               a.where(value.predicate, b).is_empty() ? 0 : 1}};
    case Op::kSelect:
      return {(a.high == 1 ? b : Interval{}).joined(a.low == 0 ? operands[2] : Interval{})};
    default: return unknown;
  }
}

}  // namespace sunda
