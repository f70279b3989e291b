package sunda.programs;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Streams draw tickets from several counters while another thread draws from them too. None is drawn twice. */
public final class ContendedTickets {
    private static final int COUNTERS = 4;
    private static final int ITEMS = 2000;
    private static final int STREAMS = 200;
    private static final int RIVAL_DRAWS = 400;

    private ContendedTickets() {
    }

    public static void main(String[] args) throws InterruptedException {
        AtomicIntegerArray counters = new AtomicIntegerArray(COUNTERS);
        int each = (STREAMS * ITEMS + RIVAL_DRAWS) / COUNTERS;
        int[] draws = new int[COUNTERS * each];
        Thread rival = new Thread(() -> {
            for (int i = 0; i < RIVAL_DRAWS; i++) {
                draws[i % COUNTERS * each + counters.getAndIncrement(i % COUNTERS)]++;
                LockSupport.parkNanos(200_000);
            }
        });
        for (int stream = 0; stream < STREAMS; stream++) {
            IntStream.range(0, ITEMS).parallel()
                    .forEach(i -> draws[i % COUNTERS * each + counters.getAndIncrement(i % COUNTERS)]++);
            if (stream == 0) {
                rival.start();
            }
        }
        rival.join();
        System.out.println(counters + " " + IntStream.of(draws).allMatch(count -> count == 1));
    }
}
