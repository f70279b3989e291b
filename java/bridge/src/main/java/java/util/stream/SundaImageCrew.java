package java.util.stream;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs an image's jobs on the calling thread, helped by those of its pool that are free. They stay from one pass
 * over the image to the next. Unlike a fork-join task that has thrown, a crew that is closed has no job running.
 */
final class SundaImageCrew extends SundaTeam implements AutoCloseable {
    /** How long a helper waits for a job: about what it costs to wake it again. */
    private static final long PATIENCE_NANOS = 100_000;
    /** Few waits last so long, and a thread that yields on a busy machine loses a whole time slice. */
    private static final int SPINS_PER_YIELD = 2048;
    private static final int BATCHES_PER_THREAD = 4;
    /** How many helpers a thread wakes before it works. They wake the others. */
    private static final int RECRUITS = 4;

    private final AtomicReference<Job> waiting = new AtomicReference<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    /** Those that have been asked and have not left, and those of them that have come. */
    private final AtomicInteger helpers = new AtomicInteger();
    private final AtomicInteger present = new AtomicInteger();
    private volatile int mostHelpers;
    private volatile Throwable failure;
    private volatile boolean isClosed;

    /** It may be added only once. */
    abstract static class Job {
        private Job next;

        abstract void run();
    }

    /** Work on one part, which may go on beside the same work on others. */
    interface Pass {
        void apply(SundaImagePart part);
    }

    /** Says that there is enough work to wake other threads for. */
    void wantHelp() {
        if (mostHelpers == 0) {
            mostHelpers = size() - 1;
        }
    }

    /** Runs the job, and all those that are added meanwhile. Throws what any of them does. */
    void run(Job first) {
        add(first);
        for (int spins = 1; unfinished.get() != 0 && failure == null; spins++) {
            if (!runOne()) {
                pause(spins);
            }
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        if (failure != null) {
            throw (Error) failure;
        }
    }

    void forEach(SundaImagePart[] parts, Pass pass) {
        int batches = mostHelpers == 0 ? 1 : BATCHES_PER_THREAD * (mostHelpers + 1);
        run(new Batch(parts, pass, 0, parts.length, (parts.length + batches - 1) / batches));
    }

    /** For a job that is running. */
    void add(Job job) {
        unfinished.incrementAndGet();
        do {
            job.next = waiting.get();
        } while (!waiting.compareAndSet(job.next, job));
        if (job.next != null && helpers.get() < RECRUITS) {
            recruitIfNeeded();
        }
    }

    @Override
    public void close() {
        isClosed = true;
        dismiss();
        for (int spins = 1; unfinished.get() != 0 && present.get() != 0; spins++) {
            pause(spins);
        }
    }

    /** Waits a little, for the nth time in a row. */
    static void pause(int spins) {
        if (spins % SPINS_PER_YIELD == 0) {
            Thread.yield();
        } else {
            Thread.onSpinWait();
        }
    }

    private boolean runOne() {
        Job job = waiting.get();
        if (job == null) {
            return false;
        }
        if (waiting.compareAndSet(job, job.next)) {
            for (int i = 0; i < RECRUITS; i++) {
                recruitIfNeeded();
            }
            job.run();
            unfinished.decrementAndGet();
        }
        return true;
    }

    private void recruitIfNeeded() {
        int count = helpers.get();
        if (count < mostHelpers && waiting.get() != null && helpers.compareAndSet(count, count + 1)) {
            recruit(1);
        }
    }

    @Override
    void help() {
        present.incrementAndGet();
        try {
            runWhileBusy();
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            present.decrementAndGet();
        }
    }

    private void runWhileBusy() {
        long lastJob = System.nanoTime();
        for (int spins = 1; !isClosed && System.nanoTime() - lastJob < PATIENCE_NANOS; spins++) {
            if (runOne()) {
                lastJob = System.nanoTime();
            } else {
                pause(spins);
            }
        }
        helpers.decrementAndGet();
    }

    /** Takes the first few of some parts, and leaves the rest to other batches. */
    private final class Batch extends Job {
        private final SundaImagePart[] parts;
        private final Pass pass;
        private final int from;
        private final int to;
        private final int size;

        Batch(SundaImagePart[] parts, Pass pass, int from, int to, int size) {
            this.parts = parts;
            this.pass = pass;
            this.from = from;
            this.to = to;
            this.size = size;
        }

        @Override
        void run() {
            int end = to;
            while (end - from > size) {
                int start = from + (end - from - 1) / size * size;
                add(new Batch(parts, pass, start, end, size));
                end = start;
            }
            for (int i = from; i < end; i++) {
                pass.apply(parts[i]);
            }
        }
    }
}
