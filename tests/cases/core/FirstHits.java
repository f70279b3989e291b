import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Loops that stop at their first hit, whose iterations lanes may try ahead; and longs divided by varying longs. */
public class FirstHits {
    static final long[] EDGES = {
        1, -1, 2, 3, -7, (1L << 50) - 1, 1L << 50, -(1L << 50), -(1L << 50) - 1, (1L << 53) + 1, Long.MAX_VALUE,
        Long.MIN_VALUE, 1_125_899_906_842_597L, 33_554_393, -33_554_393,
    };

    public static void main(String[] args) {
        System.out.println(LongStream.range(2, 60_000).parallel().map(FirstHits::leastFactor).sum());
        System.out.println(LongStream.range(0, 300).parallel().map(i -> leastFactor((1L << 34) + i)).sum());
        System.out.println(IntStream.range(0, 60_000).parallel().filter(FirstHits::isPrime).count());
        findInArray();
        divide(5);
        divide(EDGES.length);
    }

    static long leastFactor(long n) {
        for (long d = 2; d * d <= n; d++) {
            if (n % d == 0) return d;
        }
        return n;
    }

    static boolean isPrime(int n) {
        for (int d = 2; d <= Math.sqrt(n); d++) {
            if (n % d == 0) return false;
        }
        return n > 1;
    }

    static void findInArray() {
        int[] values = new int[1000], places = new int[3000];
        Arrays.setAll(values, i -> i * i % 2003);
        IntStream.range(0, places.length).parallel().forEach(wanted -> {
            int k = wanted % 5;
            while (k < values.length && values[k] != wanted) k++;
            places[wanted] = k;
        });
        System.out.println(Arrays.hashCode(places));
    }

    /** The dividends are at, just under and just over multiples of the divisors. */
    static void divide(int edges) {
        long[] results = new long[30_000];
        IntStream.range(0, results.length).parallel().forEach(i -> {
            long divisor = EDGES[i % edges] + (i % 2 == 0 ? 0 : 8L * i);
            long dividend = EDGES[5 + i / 3000] / divisor * divisor + i / 64 % 3 - 1;
            results[i] = dividend / divisor * 31 + dividend % divisor + Long.remainderUnsigned(i, divisor);
        });
        System.out.println(Arrays.hashCode(results));
    }
}
