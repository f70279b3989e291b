package java.util.stream;

/**
 * Stand-ins, as in {@link SundaLibrary}, for the functions of {@code StrictMath} that are native in JDK 17.
 *
 * <p>Java defines their results as those of fdlibm's algorithms, so each coefficient, threshold and rounding step here
 * is fixed. Thresholds apply to the high word of the argument's magnitude. Rare arguments go to the JVM.
 */
final class SundaStrictMath {
    private static final double HALF_PI = 0x1.921fb54442d18p0;
    private static final double HALF_PI_LOW = 0x1.1a62633145c07p-54;
    private static final double LN2_HIGH = 0x1.62e42feep-1;
    private static final double LN2_LOW = 0x1.a39ef35793c76p-33;
    private static final int ONE = 0x3ff00000;
    private static final int INFINITE = 0x7ff00000;
    private static final int MANTISSA = 0xfffff;

    private SundaStrictMath() {
    }

    /** An argument as {@code quadrant * pi / 2 + head + tail}. */
    private record Angle(int quadrant, double head, double tail) {
    }

    static double sin(double x) {
        return high(x) <= 0x3fe921fb ? sine(x, 0, false) : sine(reduce(x), 0);
    }

    static double cos(double x) {
        return high(x) <= 0x3fe921fb ? cosine(x, 0) : sine(reduce(x), 1);
    }

    static double tan(double x) {
        Angle angle = high(x) <= 0x3fe921fb ? new Angle(0, x, 0) : reduce(x);
        return tangent(angle.head, angle.tail, 1 - 2 * (angle.quadrant & 1));
    }

    static double asin(double x) {
        if (high(x) < 0x3fe00000) {
            return high(x) < 0x3e400000 ? x : x + x * arcsineRatio(x * x);
        }
        if (Math.abs(x) == 1) {
            return x * HALF_PI + x * HALF_PI_LOW;
        }
        double t = (1 - Math.abs(x)) * 0.5;
        double root = Math.sqrt(t);
        double ratio = arcsineRatio(t);
        if (high(x) >= 0x3fef3333) {
            return Math.copySign(HALF_PI - (2 * (root + root * ratio) - HALF_PI_LOW), x);
        }
        double head = chop(root);
        double small = 2 * root * ratio - (HALF_PI_LOW - 2 * ((t - head * head) / (root + head)));
        return Math.copySign(HALF_PI / 2 - (small - (HALF_PI / 2 - 2 * head)), x);
    }

    static double acos(double x) {
        if (high(x) < 0x3fe00000) {
            return high(x) <= 0x3c600000 ? HALF_PI : HALF_PI - (x - (HALF_PI_LOW - x * arcsineRatio(x * x)));
        }
        double t = (1 - Math.abs(x)) * 0.5;
        double root = Math.sqrt(t);
        double product = arcsineRatio(t) * root;
        if (x < 0) {
            return Math.PI - 2 * (root + (product - HALF_PI_LOW));
        }
        double head = chop(root);
        return x == 1 ? 0 : 2 * (head + (product + (t - head * head) / (root + head)));
    }

    static double atan(double x) {
        int high = high(x);
        double a = Math.abs(x);
        if (high < 0x3fdc0000) {
            return high < 0x3e200000 ? x : x - x * arctangentSeries(x);
        }
        double reduced = -1 / a;
        double head = HALF_PI;
        double tail = HALF_PI_LOW;
        if (high < 0x3fe60000) {
            reduced = (2 * a - 1) / (2 + a);
            head = 0x1.dac670561bb4fp-2;
            tail = 0x1.a2b7f222f65e2p-56;
        } else if (high < 0x3ff30000) {
            reduced = (a - 1) / (a + 1);
            head = HALF_PI / 2;
            tail = HALF_PI_LOW / 2;
        } else if (high < 0x40038000) {
            reduced = (a - 1.5) / (1 + 1.5 * a);
            head = 0x1.f730bd281f69bp-1;
            tail = 0x1.007887af0cbbdp-56;
        }
        return Math.copySign(head - ((reduced * arctangentSeries(reduced) - tail) - reduced), x);
    }

    static double atan2(double y, double x) {
        require(high(x) < INFINITE && high(y) < INFINITE);
        boolean isLeft = Math.copySign(1, x) < 0;
        if (y == 0 || x == 0) {
            return Math.copySign(y != 0 ? HALF_PI : isLeft ? Math.PI : 0, y);
        }
        int scale = high(y) - high(x) >> 20;
        require(scale >= -60 && scale <= 60);
        double angle = atan(Math.abs(y / x));
        return Math.copySign(isLeft ? Math.PI - (angle - 2 * HALF_PI_LOW) : angle, y);
    }

    static double log(double x) {
        if (!(x > 0) || high(x) >= INFINITE) {
            return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
        }
        require(x >= Double.MIN_NORMAL);
        int mantissa = high(x) & MANTISSA;
        int carry = mantissa + 0x95f64 & 0x100000;
        double k = Math.getExponent(x) + (carry >> 20);
        double f = withHigh(x, mantissa | carry ^ ONE) - 1;
        if ((mantissa + 2 & MANTISSA) < 3) {
            return k * LN2_HIGH - ((f * f * (0.5 - 0.33333333333333333 * f) - k * LN2_LOW) - f);
        }
        double s = f / (2 + f);
        double z = s * s;
        double w = z * z;
        double series = z * (0x1.5555555555593p-1 + w * (0x1.2492494229359p-2 + w * (0x1.7466496cb03dep-3
                + w * 0x1.2f112df3e5244p-3)))
                + w * (0x1.999999997fa04p-2 + w * (0x1.c71c51d8e78afp-3 + w * 0x1.39a09d078c69fp-3));
        if ((mantissa - 0x6147a | 0x6b851 - mantissa) <= 0) {
            return k * LN2_HIGH - ((s * (f - series) - k * LN2_LOW) - f);
        }
        double half = 0.5 * f * f;
        return k * LN2_HIGH - ((half - (s * (half + series) + k * LN2_LOW)) - f);
    }

    static double log10(double x) {
        if (!(x >= Double.MIN_NORMAL) || high(x) >= INFINITE) {
            return log(x);
        }
        int isSmall = x < 1 ? 1 : 0;
        double k = Math.getExponent(x) + isSmall;
        double rest = log(withHigh(x, high(x) & MANTISSA | 0x3ff - isSmall << 20));
        return k * 0x1.9fef311f12b36p-42 + 0x1.bcb7b1526e50ep-2 * rest + k * 0x1.34413509f6p-2;
    }

    static double log1p(double x) {
        require(x > -1 && high(x) < 0x43400000);
        if (high(x) < 0x3e200000) {
            return high(x) < 0x3c900000 ? x : x - x * x * 0.5;
        }
        double k = 0;
        double f = x;
        double error = 0;
        if (high(x) >= (x > 0 ? 0x3fda827a : 0x3fd2bec4)) {
            double u = 1 + x;
            int mantissa = high(u) & MANTISSA;
            boolean halves = mantissa >= 0x6a09e;
            error = (u >= 2 ? 1 - (u - x) : x - (u - 1)) / u;
            k = Math.getExponent(u) + (halves ? 1 : 0);
            f = withHigh(u, mantissa | (halves ? 0x3fe00000 : ONE)) - 1;
            if ((halves ? 0x100000 - mantissa >> 2 : mantissa) == 0) {
                return k * LN2_HIGH - ((0.5 * f * f * (1 - 0.66666666666666666 * f) - (k * LN2_LOW + error)) - f);
            }
        }
        double half = 0.5 * f * f;
        double s = f / (2 + f);
        double z = s * s;
        double series = z * (0x1.5555555555593p-1 + z * (0x1.999999997fa04p-2 + z * (0x1.2492494229359p-2
                + z * (0x1.c71c51d8e78afp-3 + z * (0x1.7466496cb03dep-3 + z * (0x1.39a09d078c69fp-3
                + z * 0x1.2f112df3e5244p-3))))));
        return k * LN2_HIGH - ((half - (s * (half + series) + (k == 0 ? 0 : k * LN2_LOW + error))) - f);
    }

    static double expm1(double x) {
        int high = high(x);
        if (high < 0x3c900000 || high >= 0x4043687a && x < 0) {
            return Math.max(x, -1);
        }
        require(x < 709);
        int k = high <= 0x3fd62e42 ? 0 : high < 0x3ff0a2b2 ? (int) Math.signum(x)
                : (int) (0x1.71547652b82fep0 * x + Math.copySign(0.5, x));
        double head = x - k * LN2_HIGH;
        double r = head - k * LN2_LOW;
        double error = (head - r) - k * LN2_LOW;
        double z = r * (0.5 * r);
        double series = 1 + z * (-0x1.11111111110f4p-5 + z * (0x1.a01a019fe5585p-10 + z * (-0x1.4ce199eaadbb7p-14
                + z * (0x1.0cfca86e65239p-18 + z * -0x1.afdb76e09c32dp-23))));
        double t = 3 - series * (0.5 * r);
        double e = r * (z * ((series - t) / (6 - r * t)) - error) - error - z;
        if (k >= -1 && k <= 1) {
            return k == 0 ? r - e : k < 0 ? 0.5 * (r - e) - 0.5 : r < -0.25 ? -2 * (e - (r + 0.5)) : 1 + 2 * (r - e);
        }
        if (k < 0 || k > 56) {
            return (1 - (e - r)) * twoTo(k) - 1;
        }
        return (k < 20 ? 1 - twoTo(-k) - (e - r) : r - (e + twoTo(-k)) + 1) * twoTo(k);
    }

    static double sinh(double x) {
        require(high(x) < 0x40862e42);
        double half = Math.copySign(0.5, x);
        if (high(x) >= 0x40360000) {
            return half * StrictMath.exp(Math.abs(x));
        }
        double t = expm1(Math.abs(x));
        return high(x) < 0x3e300000 ? x : half * (high(x) < ONE ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
    }

    static double cosh(double x) {
        require(high(x) < 0x40862e42);
        if (high(x) < 0x3fd62e43) {
            double t = expm1(Math.abs(x));
            return 1 + t * t / (2 * (1 + t));
        }
        double t = StrictMath.exp(Math.abs(x));
        return high(x) < 0x40360000 ? 0.5 * t + 0.5 / t : 0.5 * t;
    }

    static double tanh(double x) {
        if (high(x) < 0x3c800000 || high(x) >= 0x40360000) {
            return Math.max(-1, Math.min(x, 1));
        }
        double t = expm1((high(x) >= ONE ? 2 : -2) * Math.abs(x));
        return Math.copySign(high(x) >= ONE ? 1 - 2 / (t + 2) : -t / (t + 2), x);
    }

    static double ieeeRemainder(double x, double divisor) {
        require(high(divisor) >= 0x200000 && high(divisor) < 0x7fe00000);
        double period = Math.abs(divisor);
        double rest = Math.abs(x % (2 * period));
        if (rest > period / 2) {
            rest -= period;
            rest -= rest >= period / 2 ? period : 0;
        }
        return Math.copySign(1, x) * rest;
    }

    /** Subtracts pi / 2 in three parts, of which the later ones matter only where many bits cancel. */
    private static Angle reduce(double x) {
        require(high(x) <= 0x413921fb);
        int n = (int) (Math.abs(x) * 0x1.45f306dc9c883p-1 + 0.5);
        double rest = Math.abs(x) - n * 0x1.921fb544p0;
        double low = n * 0x1.0b4611a626331p-34;
        if ((n >= 32 || high(x) == high(n * HALF_PI)) && cancelledBits(x, rest - low) > 16) {
            double part = n * 0x1.0b4611a6p-34;
            low = n * 0x1.3198a2e037073p-69 - ((rest - (rest - part)) - part);
            rest -= part;
            if (n > 1 && cancelledBits(x, rest - low) > 49) {
                part = n * 0x1.3198a2ep-69;
                low = n * 0x1.b839a252049c1p-104 - ((rest - (rest - part)) - part);
                rest -= part;
            }
        }
        double head = rest - low;
        double tail = (rest - head) - low;
        return x < 0 ? new Angle(-n, -head, -tail) : new Angle(n, head, tail);
    }

    private static double sine(Angle angle, int extraQuadrants) {
        int quadrant = angle.quadrant + extraQuadrants;
        double value = (quadrant & 1) == 0 ? sine(angle.head, angle.tail, true) : cosine(angle.head, angle.tail);
        return (quadrant & 2) == 0 ? value : -value;
    }

    private static double sine(double x, double tail, boolean hasTail) {
        if (high(x) < 0x3e400000) {
            return x;
        }
        double first = -0x1.5555555555549p-3;
        double z = x * x;
        double cube = z * x;
        double series = 0x1.111111110f8a6p-7 + z * (-0x1.a01a019c161d5p-13 + z * (0x1.71de357b1fe7dp-19
                + z * (-0x1.ae5e68a2b9cebp-26 + z * 0x1.5d93a5acfd57cp-33)));
        return hasTail ? x - ((z * (0.5 * tail - cube * series) - tail) - cube * first)
                : x + cube * (first + z * series);
    }

    private static double cosine(double x, double tail) {
        double z = x * x;
        double series = z * (0x1.555555555554cp-5 + z * (-0x1.6c16c16c15177p-10 + z * (0x1.a01a019cb159p-16
                + z * (-0x1.27e4f809c52adp-22 + z * (0x1.1ee9ebdb4b1c4p-29 + z * -0x1.8fae9be8838d4p-37)))));
        double exact = high(x) < 0x3fd33333 ? 0 : high(x) > 0x3fe90000 ? 0.28125 : chop(Math.abs(x)) / 4;
        return (1 - exact) - ((0.5 * z - exact) - (z * series - x * tail));
    }

    /** @param mode 1 for the tangent, or -1 for its negated reciprocal */
    private static double tangent(double head, double tail, int mode) {
        if (high(head) < 0x3e300000) {
            return mode == 1 ? head : negatedReciprocal(head, tail);
        }
        boolean isReflected = high(head) >= 0x3fe59428;
        double sign = Math.copySign(1, head);
        double x = isReflected ? (HALF_PI / 2 - sign * head) + (HALF_PI_LOW / 2 - sign * tail) : head;
        double y = isReflected ? 0 : tail;
        double z = x * x;
        double w = z * z;
        double odd = 0x1.111111110fe7ap-3 + w * (0x1.664f48406d637p-6 + w * (0x1.d6d22c9560328p-9
                + w * (0x1.344d8f2f26501p-11 + w * (0x1.47e88a03792a6p-14 + w * -0x1.375cbdb605373p-16))));
        double even = z * (0x1.ba1ba1bb341fep-5 + w * (0x1.226e3e96e8493p-7 + w * (0x1.7dbc8fee08315p-10
                + w * (0x1.026f71a8d1068p-12 + w * (0x1.2b80f32f0a7e9p-14 + w * 0x1.b2a7074bf7ad4p-16)))));
        double cube = z * x;
        double rest = y + z * (cube * (odd + even) + y) + 0x1.5555555555563p-2 * cube;
        double sum = x + rest;
        if (isReflected) {
            return sign * (mode - 2 * (x - (sum * sum / (sum + mode) - rest)));
        }
        return mode == 1 ? sum : negatedReciprocal(x, rest);
    }

    private static double negatedReciprocal(double head, double tail) {
        double sum = chop(head + tail);
        double estimate = -1 / (head + tail);
        double chopped = chop(estimate);
        return chopped + estimate * ((1 + chopped * sum) + chopped * (tail - (sum - head)));
    }

    private static double arcsineRatio(double t) {
        return t * (0x1.5555555555555p-3 + t * (-0x1.4d61203eb6f7dp-2 + t * (0x1.9c1550e884455p-3
                + t * (-0x1.48228b5688f3bp-5 + t * (0x1.9efe07501b288p-11 + t * 0x1.23de10dfdf709p-15)))))
                / (1 + t * (-0x1.33a271c8a2d4bp1 + t * (0x1.02ae59c598ac8p1 + t * (-0x1.6066c1b8d0159p-1
                + t * 0x1.3b8c5b12e9282p-4))));
    }

    private static double arctangentSeries(double x) {
        double z = x * x;
        double w = z * z;
        return z * (0x1.555555555550dp-2 + w * (0x1.24924920083ffp-3 + w * (0x1.745cdc54c206ep-4
                + w * (0x1.10d66a0d03d51p-4 + w * (0x1.97b4b24760debp-5 + w * 0x1.0ad3ae322da11p-6)))))
                + w * (-0x1.999999998ebc4p-3 + w * (-0x1.c71c6fe231671p-4 + w * (-0x1.3b0f2af749a6dp-4
                + w * (-0x1.dde2d52defd9ap-5 + w * -0x1.2b4442c6a6c2fp-5))));
    }

    private static int cancelledBits(double before, double after) {
        return Math.getExponent(before) - Math.getExponent(after);
    }

    private static int high(double x) {
        return (int) (Double.doubleToRawLongBits(x) >> 32) & Integer.MAX_VALUE;
    }

    private static double withHigh(double x, int high) {
        return Double.longBitsToDouble((long) high << 32 | Double.doubleToRawLongBits(x) & 0xffffffffL);
    }

    /** Clears the low word, so that products are exact. */
    private static double chop(double x) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) >> 32 << 32);
    }

    private static double twoTo(int exponent) {
        return withHigh(0, 0x3ff + exponent << 20);
    }

    private static void require(boolean isUsual) {
        if (!isUsual) {
            throw new ArithmeticException();
        }
    }
}
