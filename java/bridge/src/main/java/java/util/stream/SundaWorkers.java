package java.util.stream;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;

/** Lends threads of the caller's pool to native code. The other half is native/jvm/pool_workers.cpp. */
final class SundaWorkers extends RecursiveAction {
    private static final long serialVersionUID = 1L;
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final long crew;
    private final int helpers;

    private SundaWorkers(long crew, int helpers) {
        this.crew = crew;
        this.helpers = helpers;
    }

    /** Returns how many threads would run a parallel stream that this thread started. */
    static int size() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        int threads = pool == null ? ForkJoinPool.getCommonPoolParallelism() + 1 : pool.getParallelism();
        return Math.max(1, Math.min(threads, PROCESSORS));
    }

    /** Makes that many threads call {@link #help} when they are free. Nobody waits for them. */
    static void recruit(long crew, int helpers) {
        try {
            new SundaWorkers(crew, helpers).fork();
        } catch (RuntimeException | VirtualMachineError e) {
            // The pool is shut down or memory is short. The threads that are there do the work.
            cancel(crew, helpers);
        }
    }

    @Override
    protected void compute() {
        // A tree, so that no thread has to wake more than a few others.
        for (int left = helpers; left > 1; left -= left / 2) {
            recruit(crew, left / 2);
        }
        help(crew);
    }

    private static native void help(long crew);

    private static native void cancel(long crew, int helpers);
}
