import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The numeric parts of the JDK. */
public class Numbers {
    static final int N = 2_000;

    public static void main(String[] args) {
        run("exact", i -> Math.addExact(Math.multiplyExact(i, 1_000_003L), Math.toIntExact(i * 9L)) + Math.negateExact(i)
                + Math.floorMod(-i, 7) + Math.multiplyHigh(i * 0x9E3779B97F4A7C15L, -3) + Long.divideUnsigned(-i, 10));
        run("strict", i -> bits(StrictMath.sin(i * 0.37) + StrictMath.cos(i * 1e2) + StrictMath.tan(i)));
        run("strict logarithms", i -> bits(StrictMath.log(i + 0.5) + StrictMath.exp(i / 99.0) + StrictMath.pow(i, 0.3)
                + StrictMath.log10(i + 1) + StrictMath.log1p(i) + StrictMath.expm1(i / 500.0)));
        run("strict inverses", i -> bits(StrictMath.atan2(i, 7) + StrictMath.asin(i / 2000.0) + StrictMath.acos(i / 3e3)
                + StrictMath.atan(i) + StrictMath.hypot(i, 3) + StrictMath.tanh(i / 900.0) + StrictMath.sinh(i / 900.0)));
        run("remainder", i -> bits(Math.IEEEremainder(i, 0.7) + Math.nextAfter(i, 0) + Math.toDegrees(i)));
        run("splittable", i -> {
            SplittableRandom random = new SplittableRandom(i);
            return random.nextLong(1000) + bits(random.nextDouble() + random.split().nextGaussian());
        });
        run("random", i -> {
            Random random = new Random(i);
            return random.nextInt(100) + bits(random.nextDouble()) + (random.nextBoolean() ? 1 : 0);
        });
        run("gaussian", i -> bits(new Random(i).nextGaussian()));
        run("unseeded", i -> {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            return (long) Math.random() + random.nextInt(5, 9) / 10 + (long) random.nextDouble() + random.nextLong(3) / 3
                    + (Math.abs(random.nextGaussian()) < 50 ? 0 : 1);
        });
        run("new generator", i -> new Random().nextInt(9) / 9 + new SplittableRandom().nextInt(9) / 9);
        run("big integer", i -> BigInteger.valueOf(i).pow(9).add(BigInteger.TEN).mod(BigInteger.valueOf(1_000_000_007L))
                .shiftLeft(70).gcd(BigInteger.valueOf(360)).longValue());
        run("big power", i -> BigInteger.valueOf(i).modPow(BigInteger.valueOf(65537), BigInteger.valueOf(1L << 61).add(
                BigInteger.ONE)).toString().hashCode());
        run("big decimal", i -> BigDecimal.valueOf(i, 2).multiply(new BigDecimal("1.075"))
                .setScale(2, RoundingMode.HALF_EVEN).add(BigDecimal.ONE).unscaledValue().longValue());
        run("boxes", i -> Double.valueOf(i).hashCode() + Long.valueOf(i).compareTo(77L) + Boolean.hashCode(i % 2 == 0));
        run("dates", i -> LocalDate.ofEpochDay(i * 9L).plusMonths(5).getDayOfWeek().ordinal()
                + Duration.ofSeconds(i).toMillis() + TimeUnit.HOURS.toSeconds(i));
        ZoneId paris = ZoneId.of("Europe/Paris");
        for (int day = 0; day < N; day += 100) Instant.ofEpochSecond(day * 86_400L).atZone(paris);
        run("zones", i -> Instant.ofEpochSecond(i * 86_400L).atZone(paris).getHour());
        run("buffer", i -> ByteBuffer.allocate(12).putLong(i * 77L).putInt(i).getInt(6));
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
