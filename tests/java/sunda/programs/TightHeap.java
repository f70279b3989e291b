package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Runs streams back to back while another thread allocates 4 MB arrays, with 150 MB of a 256 MB heap live. */
public final class TightHeap {
    private static final int MEGABYTE = 1 << 20;
    private static final int LIVE_BLOCKS = 150 * 16;
    private static volatile byte[] latest;

    private TightHeap() {
    }

    public static void main(String[] arguments) throws Exception {
        byte[][] live = new byte[LIVE_BLOCKS][MEGABYTE / 16];
        int[] counts = new int[1 << 18];
        count(counts);
        FutureTask<Void> allocating = new FutureTask<>(() -> {
            for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
                latest = new byte[4 * MEGABYTE];
            }
        }, null);
        new Thread(allocating).start();
        int rounds = 1;
        for (; !allocating.isDone(); rounds++) {
            count(counts);
        }
        allocating.get();
        int expected = rounds;
        System.out.println(Arrays.stream(counts).allMatch(count -> count == expected) + " " + live.length);
    }

    private static void count(int[] counts) {
        IntStream.range(0, counts.length).parallel().forEach(i -> counts[i]++);
    }
}
