import java.util.Arrays;
import java.util.stream.IntStream;

/** Loops in which an iteration after the last would read far outside its array, or never end. */
public class RunningAhead {
    static final int STRIDE = 1 << 18;

    public static void main(String[] args) {
        int trips = 100 + args.length, low = 5 + args.length, high = 6 + args.length;
        byte[] sparse = new byte[49 * STRIDE + 1];
        int[] sevens = {7, 7, 7, 7, 7, 7, 7, 7};
        System.out.println(range().map(i -> untilChosenBound(sparse, sevens, i, trips, low, high)).sum());
        System.out.println(range().map(i -> untilEitherBound(sparse, sevens, i, trips, low, high)).sum());

        long[][] outputs = new long[1000][trips], inputs = outputs.clone();
        int[] previous = IntStream.range(0, trips).map(k -> Math.max(0, k - 1)).toArray();
        for (long[] row : outputs) {
            Arrays.fill(row, Long.MAX_VALUE);
            row[0] = 3;
        }
        IntStream.range(0, outputs.length).parallel().forEach(i -> chain(outputs[i], inputs[i], previous, trips));
        System.out.println(Arrays.deepHashCode(outputs));
    }

    static IntStream range() {
        return IntStream.range(0, 3000).parallel();
    }

    static int untilChosenBound(byte[] sparse, int[] choices, int item, int trips, int low, int high) {
        for (int trip = 0, k = item % 8; trip < trips; trip++, k++) {
            if (sparse[k * k * STRIDE] == item + 1) return k;
            if (k >= (choices[k & 7] == 0 ? low : high)) return -k;
        }
        return -99;
    }

    static int untilEitherBound(byte[] sparse, int[] choices, int item, int trips, int low, int high) {
        int k = item % 8, trip = 0;
        while (trip++ < trips) {
            if (sparse[k * k * STRIDE] == item + 1) return k;
            if (choices[k & 7] == 0) {
                if (k >= low) return -1;
                if (choices[k & 3] == -item - 1) return -3;
                k++;
            } else {
                if (k >= high) return -2;
                if (choices[(k & 3) + 4] == -item - 1) return -4;
                k++;
            }
        }
        return -99;
    }

    /** The arrays are one, so each iteration's count is the result of the one before. */
    static void chain(long[] output, long[] input, int[] previous, int trips) {
        for (int k = 1; k < trips; k++) {
            long hash = k;
            for (long step = 0, steps = input[previous[k]]; step < steps; step++) hash = (hash * 31 + step) ^ hash >>> 7;
            output[k] = hash & 15;
        }
    }
}
