package java.util.stream;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs a call's items on the JVM so that a device can take over in mid-stream. The threads of the caller's pool claim
 * pieces in order, so the items that have not run are always the end of the range.
 */
final class SundaEngineRelay {
    private static final long PIECE_NANOS = 500_000;
    /** Before this, the speed is the interpreter's, and predicts nothing. */
    private static final long WARM_UP_NANOS = 20_000_000;
    /** Compiling starts during a call only if it takes at most a tenth of the processor time that is left. */
    private static final double LEAST_WORK_TO_COMPILE_NANOS = 3e9;
    private static final double LEAST_NANOS_TO_MOVE = 2e6;
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final SundaEnginePlacement placement;
    private final SundaEngineCall call;
    private final long begin;
    private final long itemsLeft;
    private final int readyAtStart;
    private final int threads = SundaTeam.parallelism();
    private final long start = System.nanoTime();
    private final AtomicLong next;
    private volatile boolean stopped;

    /** @param itemsLeft in the stream, which may go on past the end of the call */
    SundaEngineRelay(SundaEngineCall call, long begin, long itemsLeft, int ready) {
        this.placement = call.site.placement;
        this.itemsLeft = itemsLeft;
        this.call = call;
        this.begin = begin;
        this.readyAtStart = ready;
        this.next = new AtomicLong(begin);
    }

    /** Returns the first item that has not run, or throws as a parallel stream does. */
    long run() {
        String reason = placement.reason();
        try {
            new SundaRangeTask(0, Math.min(threads, call.end - begin)) {
                @Override
                void run(long from, long to) {
                    work();
                }
            }.invokeAll();
        } finally {
            call.statistics.addJvmItems(next.get() - begin, reason);
        }
        return next.get();
    }

    private void work() {
        long piece = 1;
        long before = System.nanoTime();
        try {
            for (long from = next.get(); from < call.end && !stopped; from = next.get()) {
                // Pieces shrink towards the end, so that the threads finish together.
                piece = Math.min(piece, (call.end - from) / (2L * threads) + 1);
                if (next.compareAndSet(from, from + piece)) {
                    call.job.runOnThisThread(from, from + piece);
                    long now = System.nanoTime();
                    piece = now - before < PIECE_NANOS ? 2 * piece : Math.max(1, piece - piece / 4);
                    before = now;
                    lookUp(now - start);
                }
            }
        } finally {
            stopped = true;
        }
    }

    private void lookUp(long elapsed) {
        long claimed = next.get() - begin;
        double nanosLeft = (double) elapsed * (itemsLeft - claimed) / claimed;
        if ((placement.ready() & ~readyAtStart) != 0) {
            if (nanosLeft > LEAST_NANOS_TO_MOVE) {
                stopped = true;
            }
        } else if (elapsed > WARM_UP_NANOS && nanosLeft * PROCESSORS > LEAST_WORK_TO_COMPILE_NANOS) {
            placement.warmAtOnce();
            placement.prepare(SundaEngineCosts.CPU, call);
            placement.prepareGpuEagerly(call.size(), call);
        }
    }
}
