import java.math.BigInteger;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Divisions and roots in loops, where devices take short cuts: results that lie as near to a tie as any can, operands of
 * every magnitude, and longs on both sides of what a double can hold.
 */
public class QuotientsAndRoots {
    static final int ITEMS = 1024;
    static final int RUN = 49;
    static final int N = ITEMS * RUN;
    static final SplittableRandom RANDOM = new SplittableRandom(1);

    public static void main(String[] args) {
        for (int spread : new int[] {4, 140, 1100}) {
            doubles(nearTies(53, spread));
            floats(nearTies(24, spread / 7));
        }
        double[][] corners = nearTies(53, 1);
        double[] special = {0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, Double.MAX_VALUE, Double.MIN_NORMAL,
            Float.MAX_VALUE, Float.MIN_VALUE, Float.MIN_NORMAL, 0x1p126, 0x1p1022, Math.nextDown(2.0), Math.nextDown(2f), 1};
        for (double[] column : corners) {
            for (int i = 0; i < N; i += 1 + RANDOM.nextInt(12)) column[i] = special[RANDOM.nextInt(special.length)];
        }
        doubles(corners);
        floats(corners);
        for (long divisor : new long[] {1, -1, 3, -7, 10_000, (1L << 25) + 1, (1L << 50) - 1, Long.MIN_VALUE}) {
            longs(divisor);
        }
    }

    /** Dividends, divisors and squares, with significands of so many bits. */
    static double[][] nearTies(int bits, int spread) {
        double[][] columns = new double[3][N];
        BigInteger modulus = BigInteger.ONE.shiftLeft(bits + 1);
        for (int i = 0; i < N; i++) {
            // The divisor times an odd number of half ulps misses the dividend by a few units in its 2 * bits places.
            BigInteger divisor = BigInteger.valueOf(1L << bits - 1 | RANDOM.nextLong(1L << bits) | 1);
            BigInteger miss = BigInteger.valueOf(2L * RANDOM.nextInt(-2, 2) + 1);
            BigInteger halves = divisor.modInverse(modulus).multiply(miss).mod(modulus).setBit(bits);
            columns[0][i] = scatter(divisor.multiply(halves).doubleValue(), bits, spread) * (i % 3 == 0 ? -1 : 1);
            columns[1][i] = scatter(divisor.doubleValue(), bits, spread);
            columns[2][i] = scatter(nearTieSquared(8L * (i / 8 - N / 16) + 1, i % 8, bits), bits, spread);
        }
        return columns;
    }

    /** The square of one of the odd numbers whose square ends in these bits. */
    static double nearTieSquared(long ending, int which, int bits) {
        long root = 1;
        for (int bit = 3; bit <= bits + 1; bit++) {
            root += ((root * root - ending) >>> bit & 1) << bit - 1;
        }
        root = (which % 2 == 0 ? root : -root) & (1L << bits + 1) - 1 ^ (which & 2L) << bits - 2;
        return BigInteger.valueOf(root | 1L << bits).pow(2).doubleValue();
    }

    static double scatter(double value, int bits, int spread) {
        double significand = Math.scalb(value, -Math.getExponent(value) & ~1);
        return Math.scalb(bits == 24 ? (float) significand : significand, 2 * (RANDOM.nextInt(-spread, spread + 1) / 2));
    }

    static void doubles(double[][] columns) {
        double[] a = columns[0], b = columns[1], c = columns[2];
        show(IntStream.range(0, ITEMS).parallel().mapToLong(item -> {
            long hash = 0;
            for (int k = item; k < N; k += ITEMS) hash = hash * 31 + Double.doubleToLongBits(a[k] / b[k]);
            for (int k = item; k < N; k += ITEMS) hash = hash * 31 + Double.doubleToLongBits(Math.sqrt(c[k]));
            return hash;
        }).toArray());
    }

    static void floats(double[][] columns) {
        float[] a = narrow(columns[0]), b = narrow(columns[1]), c = narrow(columns[2]);
        show(IntStream.range(0, ITEMS).parallel().mapToLong(item -> {
            long hash = 0;
            for (int k = item; k < N; k += ITEMS) hash = hash * 31 + Float.floatToIntBits(a[k] / b[k]);
            for (int k = item; k < N; k += ITEMS) hash = hash * 31 + Float.floatToIntBits((float) Math.sqrt(c[k]));
            return hash;
        }).toArray());
    }

    /** Multiples of the divisor and their neighbours, growing from block to block. */
    static void longs(long divisor) {
        long[] values = new long[64 * 256];
        Arrays.setAll(values, i -> (RANDOM.nextLong() >> 63 - i / 256) / divisor * divisor + i % 3 - 1);
        show(Arrays.stream(values).parallel().map(x -> x / divisor * 31 + x % divisor + (x >>> 1) / 1_000_003).toArray());
    }

    static float[] narrow(double[] values) {
        float[] floats = new float[values.length];
        for (int i = 0; i < values.length; i++) floats[i] = (float) values[i];
        return floats;
    }

    static void show(long[] results) {
        System.out.println(Arrays.stream(results).reduce(0, (hash, result) -> hash * 1_000_003 + result));
    }
}
