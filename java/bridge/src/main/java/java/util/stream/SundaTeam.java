package java.util.stream;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;

/**
 * Work that free threads of the caller's pool may help with. Nobody joins their tasks: a pool that is shut down cancels
 * those while they are still running, and drops others. So a helper may come late, or never.
 */
abstract class SundaTeam {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** Returns how many threads would run a parallel stream that this thread started. */
    static int size() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        int threads = pool == null ? ForkJoinPool.getCommonPoolParallelism() + 1 : pool.getParallelism();
        return Math.max(1, Math.min(threads, PROCESSORS));
    }

    /** Has that many threads call {@link #help}. */
    final void recruit(int helpers) {
        try {
            if (helpers > 0) {
                new Recruit(helpers).fork();
            }
        } catch (RuntimeException | VirtualMachineError e) {
            doWithout(helpers);
        }
    }

    abstract void help();

    /** The pool is shut down or memory is short, so the threads that are there must do the work. */
    void doWithout(int helpers) {
    }

    /** Stands for itself and those that it wakes: a tree, so that no thread has to wake more than a few. */
    @SuppressWarnings("serial")
    private final class Recruit extends RecursiveAction {
        private final int helpers;

        Recruit(int helpers) {
            this.helpers = helpers;
        }

        @Override
        protected void compute() {
            for (int left = helpers; left > 1; left -= left / 2) {
                recruit(left / 2);
            }
            help();
        }
    }
}
