package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The collector moves arrays while some lanes of a vector are in a long loop, and others wait for them. */
public final class MovingArrays {
    private static final int ITEMS = 128;

    private static volatile Object garbage;

    private MovingArrays() {
    }

    public static void main(String[] arguments) {
        Thread collector = new Thread(() -> {
            while (true) {
                System.gc();
                LockSupport.parkNanos(5_000_000);
            }
        });
        collector.setDaemon(true);
        collector.start();
        long many = 2_000_000 + arguments.length;
        for (int round = 0; round < 3; round++) {
            int[] afterLoop = movable();
            range().forEach(i -> afterLoop[i] = churn(i, i % 4 == 3 ? many : 10));
            int[] besideLoop = movable();
            int[][] rows = {movable(), movable()};
            range().forEach(i -> {
                int before = rows[i % 2][i];
                if (i % 3 == 0) {
                    besideLoop[i] = before + 1;
                } else if (i % 3 == 1) {
                    besideLoop[i] = churn(before, many);
                } else {
                    besideLoop[i] = afterLoop[i] - 1;
                }
                rows[i % 2][i] = besideLoop[i] * 3;
            });
            System.out.println(Arrays.deepHashCode(new Object[] {afterLoop, besideLoop, rows}));
        }
    }

    /** Long enough to be pinned, and with a gap before it for a collection to close. */
    private static int[] movable() {
        garbage = new int[5000];
        int[] array = IntStream.range(1, 1000).toArray();
        garbage = null;
        return array;
    }

    private static IntStream range() {
        return IntStream.range(0, ITEMS).parallel();
    }

    private static int churn(long seed, long steps) {
        long x = seed + 1;
        for (long k = 0; k < steps && x != 0; k++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
        }
        return (int) x | 1;
    }
}
