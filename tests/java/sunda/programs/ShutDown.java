package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Shuts pools down in mid-stream, and prints whether every item that began also ended, once. */
public final class ShutDown {
    private static final int N = 20_000;

    private ShutDown() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        boolean isWhole = true;
        for (int trial = 0; trial < 20; trial++) {
            int[] steps = new int[N];
            CountDownLatch running = new CountDownLatch(3 + trial);
            ForkJoinPool pool = new ForkJoinPool(4);
            pool.submit(() -> IntStream.range(0, N).parallel().forEach(i -> {
                steps[i]++;
                if (i % 20 == 0) {
                    running.countDown();
                    LockSupport.parkNanos(200_000);
                }
                steps[i]++;
            }));
            running.await();
            pool.shutdownNow();
            isWhole &= pool.awaitTermination(1, TimeUnit.MINUTES)
                    && Arrays.stream(steps).allMatch(count -> count == 0 || count == 2);
        }
        System.out.println(isWhole);
    }
}
