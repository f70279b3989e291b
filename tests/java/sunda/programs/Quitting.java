package sunda.programs;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Ends the JVM while a daemon thread runs streams whose commits suspend the other threads. */
public final class Quitting {
    private static volatile int streams;

    private Quitting() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread drawer = new Thread(() -> {
            AtomicInteger first = new AtomicInteger();
            AtomicInteger second = new AtomicInteger();
            int[] sums = new int[8];
            while (true) {
                IntStream.range(0, sums.length).parallel()
                        .forEach(i -> sums[i] = first.incrementAndGet() + second.incrementAndGet());
                streams++;
            }
        });
        drawer.setDaemon(true);
        drawer.start();
        while (streams < 100) {
            Thread.sleep(5);
        }
    }
}
