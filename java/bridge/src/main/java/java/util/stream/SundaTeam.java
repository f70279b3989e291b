package java.util.stream;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Work that free threads of the caller's pool may help with. Nobody joins their tasks: a pool that is shut down cancels
 * those while they are still running, and drops others. So a helper may come late, or never.
 */
abstract class SundaTeam {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** Tasks may wait in a busy pool for long, and must not keep the stream's data alive meanwhile. */
    private final AtomicReference<SundaTeam> ticket = new AtomicReference<>(this);

    /** Returns how many threads would run a parallel stream that this thread started. */
    static int parallelism() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        return Math.max(1, pool == null ? ForkJoinPool.getCommonPoolParallelism() + 1 : pool.getParallelism());
    }

    /** The same, for work that never blocks. */
    static int size() {
        return Math.min(parallelism(), PROCESSORS);
    }

    /** Has that many threads call {@link #help}. */
    final void recruit(int helpers) {
        try {
            if (helpers > 0) {
                new Recruit(ticket, helpers).fork();
            }
        } catch (RuntimeException | VirtualMachineError e) {
            doWithout(helpers);
        }
    }

    /** Helpers that have not come yet need not. */
    final void dismiss() {
        ticket.setRelease(null);
    }

    abstract void help();

    /** The pool is shut down or memory is short, so the threads that are there must do the work. */
    void doWithout(int helpers) {
    }

    /** Stands for itself and those that it wakes: a tree, so that no thread has to wake more than a few. */
    @SuppressWarnings("serial")
    private static final class Recruit extends RecursiveAction {
        private final AtomicReference<SundaTeam> ticket;
        private final int helpers;

        Recruit(AtomicReference<SundaTeam> ticket, int helpers) {
            this.ticket = ticket;
            this.helpers = helpers;
        }

        @Override
        protected void compute() {
            SundaTeam team = ticket.get();
            if (team == null) {
                return;
            }
            for (int left = helpers; left > 1; left -= left / 2) {
                team.recruit(left / 2);
            }
            team.help();
        }
    }
}
