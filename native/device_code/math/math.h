// The functions of java.lang.Math that are not single instructions, for every device.
//
// Each keeps its Javadoc's special cases and error bound: 1 ulp, 2 for atan2 and 2.5 for the
// hyperbolic functions. They use only correctly rounded operations, so all devices agree to the
// bit. They are inlined and run one item per lane, so the common path has no branches or tables.
#pragma once

extern "C" {

[[gnu::const]] double sunda_math_sin(double x);
[[gnu::const]] double sunda_math_cos(double x);
[[gnu::const]] double sunda_math_tan(double x);
[[gnu::const]] double sunda_math_asin(double x);
[[gnu::const]] double sunda_math_acos(double x);
[[gnu::const]] double sunda_math_atan(double x);
[[gnu::const]] double sunda_math_atan2(double y, double x);

[[gnu::const]] double sunda_math_exp(double x);
[[gnu::const]] double sunda_math_expm1(double x);
[[gnu::const]] double sunda_math_sinh(double x);
[[gnu::const]] double sunda_math_cosh(double x);
[[gnu::const]] double sunda_math_tanh(double x);

[[gnu::const]] double sunda_math_log(double x);
[[gnu::const]] double sunda_math_log10(double x);
[[gnu::const]] double sunda_math_log1p(double x);
[[gnu::const]] double sunda_math_pow(double x, double y);

[[gnu::const]] double sunda_math_cbrt(double x);
[[gnu::const]] double sunda_math_hypot(double x, double y);

/// Java's `%`. It is exact, so it serves floats as well.
[[gnu::const]] double sunda_math_fmod(double x, double y);

}  // extern "C"
