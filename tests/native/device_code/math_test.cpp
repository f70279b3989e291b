// Holds the device's math to java.lang.Math's Javadoc, with MPFR as the reference.
// SUNDA_MATH_SAMPLES sets the number of arguments from each range.
#include "device_code/math/math.h"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace {

using Limits = std::numeric_limits<double>;
using std::numbers::ln2;
using std::numbers::pi;
using std::numbers::sqrt2;
constexpr double kInfinity = Limits::infinity();

int samples() {
  const char* setting = std::getenv("SUNDA_MATH_SAMPLES");
  return setting != nullptr ? std::stoi(setting) : 4000;
}

class Real {
 public:
  explicit Real(double value = 0) {
    mpfr_init2(value_, 100);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

bool same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b);
}

/// In ulps of the exact result. Zeroes, infinities and NaNs must be right, signs included.
double error_of(double actual, mpfr_ptr exact) {
  const double nearest = mpfr_get_d(exact, MPFR_RNDN);
  if (!mpfr_regular_p(exact) || std::isinf(nearest)) return same(actual, nearest) ? 0 : kInfinity;
  if (!std::isfinite(actual) || std::signbit(actual) != std::signbit(nearest)) return kInfinity;
  const mpfr_exp_t ulp = std::max<mpfr_exp_t>(mpfr_get_exp(exact), Limits::min_exponent) - 53;
  mpfr_sub_d(exact, exact, actual, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, -ulp, MPFR_RNDN);
  return std::abs(mpfr_get_d(exact, MPFR_RNDN));
}

std::mt19937_64 random_bits(1);

double uniform(double low, double high) {
  // The second term fills the low bits of results near zero.
  const double x = std::uniform_real_distribution(low, high)(random_bits);
  return x + x * std::uniform_real_distribution(0.0, 0x1p-30)(random_bits);
}

double any_double() { return std::bit_cast<double>(random_bits()); }

double of_magnitude(double low_exponent, double high_exponent) {
  return std::copysign(std::exp2(uniform(low_exponent, high_exponent)), any_double());
}

/// Special values, and those at which some function changes its method.
std::vector<double> edges() {
  std::vector<double> values;
  for (const double x : {0.0,
                         Limits::min(),
                         Limits::max(),
                         kInfinity,
                         Limits::quiet_NaN(),
                         0x1p-900,
                         0x1p-400,
                         0x1p-53,
                         1 - sqrt2 / 2,
                         ln2 / 2,
                         sqrt2 - 1,
                         0.5,
                         0x1.6a09ep-1,
                         pi / 4,
                         1.0,
                         1.5 * ln2,
                         sqrt2,
                         0x1.6a09ep0,
                         pi / 2,
                         2.0,
                         0.75 * pi,
                         sqrt2 + 1,
                         3.0,
                         pi,
                         1.25 * pi,
                         4.0,
                         8.0,
                         20.0,
                         40.0,
                         708.0,
                         1024 * ln2,
                         1025 * ln2,
                         1075 * ln2,
                         750.0,
                         0x1p40,
                         0x1p53,
                         0x1p100,
                         0x1p400,
                         0x1p1000}) {
    for (const double near : {std::nextafter(x, 0), x, std::nextafter(x, kInfinity)}) {
      values.insert(values.end(), {near, -near});
    }
  }
  return values;
}

/// The largest error so far, and where.
struct Worst {
  void note(double error, double x, double y = 0) {
    if (error > ulps) *this = {error, x, y};
  }
  void expect_below(double bound, const char* name) const {
    std::printf("%s: at most %.3f ulp, at %a %a\n", name, ulps, x, y);
    EXPECT_LT(ulps, bound);
  }

  double ulps = 0, x = 0, y = 0;
};

struct Unary {
  const char* name;
  double (*function)(double);
  int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  double bound;
};

std::vector<double> unary_arguments() {
  std::vector<double> values = edges();
  for (int i = 0; i < samples(); ++i) {
    values.insert(values.end(),
                  {uniform(-1, 1), uniform(-4, 4), uniform(-750, 750), any_double(),
                   of_magnitude(-60, 60), of_magnitude(-1074, -1020), 1 + of_magnitude(-53, -1),
                   std::round(of_magnitude(0, 44)) * pi / 2});
  }
  // The doubles that come closest to a multiple of pi/2: of all, and of the small ones.
  values.insert(values.end(), {std::ldexp(6381956970095103.0, 797), 0x1.6c6cbc45dc8dep5});
  return values;
}

class UnaryTest : public testing::TestWithParam<Unary> {
 protected:
  static void exact(Real& result, double x) {
    GetParam().reference(result.get(), Real(x).get(), MPFR_RNDN);
  }
};

TEST_P(UnaryTest, IsWithinItsBound) {
  Worst worst;
  Real result;
  for (const double x : unary_arguments()) {
    exact(result, x);
    worst.note(error_of(GetParam().function(x), result.get()), x);
  }
  worst.expect_below(GetParam().bound, GetParam().name);
}

class MonotonicTest : public UnaryTest {};

TEST_P(MonotonicTest, NeverStepsAgainstTheExactFunction) {
  const auto function = GetParam().function;
  Real before, after;
  for (double x : unary_arguments()) {
    for (int step = 0; step < 2; ++step, x = std::nextafter(x, kInfinity)) {
      const double next = std::nextafter(x, kInfinity);
      const double change = function(next) - function(x);
      // Within the error bound, a larger step cannot go the wrong way.
      if (!(std::abs(change) > 0) || std::abs(change) > 0x1p-50 * std::abs(function(x))) continue;
      exact(before, x);
      exact(after, next);
      ASSERT_GE(change * mpfr_cmp(after.get(), before.get()), 0) << std::hexfloat << x;
    }
  }
}

const Unary kMonotonic[] = {
    {"sin", sunda_math_sin, mpfr_sin, 1},       {"cos", sunda_math_cos, mpfr_cos, 1},
    {"tan", sunda_math_tan, mpfr_tan, 1},       {"asin", sunda_math_asin, mpfr_asin, 1},
    {"acos", sunda_math_acos, mpfr_acos, 1},    {"atan", sunda_math_atan, mpfr_atan, 1},
    {"exp", sunda_math_exp, mpfr_exp, 1},       {"expm1", sunda_math_expm1, mpfr_expm1, 1},
    {"log", sunda_math_log, mpfr_log, 1},       {"log10", sunda_math_log10, mpfr_log10, 1},
    {"log1p", sunda_math_log1p, mpfr_log1p, 1}, {"cbrt", sunda_math_cbrt, mpfr_cbrt, 1}};
const Unary kHyperbolic[] = {{"sinh", sunda_math_sinh, mpfr_sinh, 2.5},
                             {"cosh", sunda_math_cosh, mpfr_cosh, 2.5},
                             {"tanh", sunda_math_tanh, mpfr_tanh, 2.5}};

std::string name_of(const testing::TestParamInfo<Unary>& test) { return test.param.name; }

INSTANTIATE_TEST_SUITE_P(Math, UnaryTest, testing::ValuesIn(kMonotonic), name_of);
INSTANTIATE_TEST_SUITE_P(Hyperbolic, UnaryTest, testing::ValuesIn(kHyperbolic), name_of);
INSTANTIATE_TEST_SUITE_P(Math, MonotonicTest, testing::ValuesIn(kMonotonic), name_of);

using Pairs = std::vector<std::pair<double, double>>;
using BinaryReference = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

Pairs binary_arguments() {
  Pairs pairs;
  for (const double x : edges()) {
    for (const double y : edges()) pairs.emplace_back(x, y);
  }
  for (int i = 0; i < samples(); ++i) {
    const double x = any_double();
    pairs.insert(pairs.end(), {{x, any_double()},
                               {x, x * of_magnitude(-60, 60)},
                               {uniform(-4, 4), uniform(-4, 4)},
                               {uniform(-4, 4), std::round(uniform(-40, 40))},
                               {of_magnitude(-1074, -1000), of_magnitude(-1074, -880)}});
  }
  return pairs;
}

Worst worst_of(double (*function)(double, double), BinaryReference reference, const Pairs& pairs) {
  Worst worst;
  Real result;
  for (const auto& [x, y] : pairs) {
    reference(result.get(), Real(x).get(), Real(y).get(), MPFR_RNDN);
    worst.note(error_of(function(x, y), result.get()), x, y);
  }
  return worst;
}

TEST(Math, Atan2IsWithinItsBound) {
  worst_of(sunda_math_atan2, mpfr_atan2, binary_arguments()).expect_below(2, "atan2");
}

TEST(Math, HypotIsWithinItsBound) {
  worst_of(sunda_math_hypot, mpfr_hypot, binary_arguments()).expect_below(1, "hypot");
}

TEST(Math, RemainderIsExact) {
  EXPECT_EQ(worst_of(sunda_math_fmod, mpfr_fmod, binary_arguments()).ulps, 0);
}

/// Unlike C, Java has no value for a power of 1 whose exponent is not finite.
int java_pow(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  if (std::abs(mpfr_get_d(x, rounding)) != 1 || mpfr_number_p(y)) {
    return mpfr_pow(result, x, y, rounding);
  }
  mpfr_set_nan(result);
  return 0;
}

TEST(Math, PowIsWithinItsBound) {
  Pairs pairs = binary_arguments();
  for (int i = 0; i < samples(); ++i) {
    for (const double x : {uniform(0.5, 2), 1 + of_magnitude(-52, -1), std::abs(any_double())}) {
      pairs.emplace_back(x, uniform(-750, 750) / std::log(x));
    }
  }
  worst_of(sunda_math_pow, java_pow, pairs).expect_below(1, "pow");
}

/// The file has the lines that MathSamples.java prints.
TEST(Math, DevicesKeepTheBounds) {
  const char* path = std::getenv("SUNDA_MATH_RESULTS");
  if (path == nullptr) GTEST_SKIP() << "SUNDA_MATH_RESULTS names no file";
  std::map<std::string, std::pair<std::function<void(mpfr_ptr, Real&, Real&)>, double>> references;
  for (const std::span<const Unary> functions :
       {std::span<const Unary>(kMonotonic), std::span<const Unary>(kHyperbolic)}) {
    for (const Unary& f : functions) {
      references[f.name] = {
          [f](mpfr_ptr exact, Real& x, Real&) { f.reference(exact, x.get(), MPFR_RNDN); }, f.bound};
    }
  }
  const auto binary = [](BinaryReference f) {
    return [f](mpfr_ptr exact, Real& x, Real& y) { f(exact, x.get(), y.get(), MPFR_RNDN); };
  };
  references["atan2"] = {binary(mpfr_atan2), 2};
  references["hypot"] = {binary(mpfr_hypot), 1};
  references["pow"] = {binary(java_pow), 1};

  std::map<std::string, Worst> worst;
  std::ifstream file(path);
  Real exact;
  for (std::string name, x, y, result; file >> name >> x >> y >> result;) {
    // Unlike `stod`, it takes subnormal numbers.
    const auto number = [](const std::string& text) { return std::strtod(text.c_str(), nullptr); };
    Real first(number(x)), second(number(y));
    references.at(name).first(exact.get(), first, second);
    worst[name].note(error_of(number(result), exact.get()), number(x), number(y));
  }
  EXPECT_EQ(worst.size(), references.size());
  for (const auto& [name, found] : worst)
    found.expect_below(references.at(name).second, name.c_str());
}

TEST(Math, BinaryFunctionsAreMonotonicInEachArgument) {
  for (const auto& [signed_x, signed_y] : binary_arguments()) {
    const double x = std::abs(signed_x), y = std::abs(signed_y);
    const double next_x = std::nextafter(x, kInfinity), next_y = std::nextafter(y, kInfinity);
    const auto where = [&] { return testing::Message() << std::hexfloat << x << " " << y; };
    ASSERT_FALSE(sunda_math_hypot(next_x, y) < sunda_math_hypot(x, y)) << where();
    ASSERT_FALSE(sunda_math_hypot(x, next_y) < sunda_math_hypot(x, y)) << where();
    ASSERT_FALSE(sunda_math_atan2(next_x, y) < sunda_math_atan2(x, y)) << where();
    ASSERT_FALSE(sunda_math_atan2(x, next_y) > sunda_math_atan2(x, y)) << where();
    ASSERT_FALSE(sunda_math_pow(next_x, y) < sunda_math_pow(x, y)) << where();
    ASSERT_FALSE((sunda_math_pow(x, next_y) - sunda_math_pow(x, y)) * (x - 1) < 0) << where();
  }
}

TEST(Math, ExactCasesAreExact) {
  for (int base = -2000; base <= 2000; ++base) {
    if (std::abs(base) < 2) continue;
    double power = base;
    for (int n = 1; std::abs(power) < 0x1p53; ++n, power *= base) {
      ASSERT_EQ(sunda_math_pow(base, n), power) << base << "^" << n;
    }
    ASSERT_EQ(sunda_math_cbrt(1.0 * base * base * base), base);
    ASSERT_EQ(sunda_math_hypot(3.0 * base, 4.0 * base), 5.0 * std::abs(base));
  }
  for (int n = -1074; n <= 1023; ++n) ASSERT_EQ(sunda_math_pow(2, n), std::ldexp(1, n));
  double power = 1;
  for (int n = 0; n <= 22; ++n, power *= 10) ASSERT_EQ(sunda_math_log10(power), n);
  for (const double x : unary_arguments()) ASSERT_TRUE(same(sunda_math_pow(x, 1), x)) << x;
}

TEST(Math, LimitsAreReachedAndNotPassed) {
  for (const double x : unary_arguments()) {
    ASSERT_FALSE(sunda_math_expm1(x) < -1) << x;
    ASSERT_FALSE(std::abs(sunda_math_tanh(x)) > 1) << x;
    ASSERT_FALSE(sunda_math_cosh(x) < 1) << x;
  }
  EXPECT_EQ(sunda_math_expm1(-kInfinity), -1);
  EXPECT_EQ(sunda_math_tanh(-kInfinity), -1);
  EXPECT_EQ(sunda_math_exp(0), 1);
  EXPECT_EQ(sunda_math_cos(0), 1);
  EXPECT_EQ(sunda_math_cosh(0), 1);
  EXPECT_EQ(sunda_math_atan(kInfinity), pi / 2);
  EXPECT_EQ(sunda_math_atan2(0, -1), pi);
  EXPECT_EQ(sunda_math_atan2(-1, 0), -pi / 2);
  EXPECT_EQ(sunda_math_atan2(kInfinity, kInfinity), pi / 4);
  EXPECT_EQ(sunda_math_atan2(kInfinity, -kInfinity), 0x1.2d97c7f3321d2p1);
}

}  // namespace
