package sunda.programs;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Streams that would run for years. A thread cancels one after some progress, and an item ends the other. */
public final class Cancelling {
    private static volatile boolean cancelled;

    private Cancelling() {
    }

    public static void main(String[] arguments) {
        LongAdder progress = new LongAdder();
        new Thread(() -> {
            while (progress.sum() < 1_000_000) {
                LockSupport.parkNanos(1_000_000);
            }
            cancelled = true;
        }).start();
        try {
            LongStream.range(0, 1L << 60).parallel().forEach(i -> {
                if (cancelled) {
                    throw new CancellationException();
                }
                progress.increment();
            });
        } catch (CancellationException e) {
            System.out.println("cancelled");
        }
        LongStream.range(0, 1L << 60).parallel()
                .filter(i -> i * 0x9E3779B97F4A7C15L == 50_000_000 * 0x9E3779B97F4A7C15L)
                .forEach(i -> System.exit(0));
    }
}
