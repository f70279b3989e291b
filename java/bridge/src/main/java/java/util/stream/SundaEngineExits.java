package java.util.stream;

import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.StampedLock;
import jdk.internal.misc.Unsafe;

/** Finishes, in the caller's pool, the items that left the device in one round. */
final class SundaEngineExits extends SundaTeam implements Runnable {
    /** Native code gives, in the order of the items: the item, the address of its carried words, and what to do. */
    private static final int WORDS = 3;
    /** The item has had an effect, and goes on from its frames. */
    private static final long RESUME = 0;
    /** It has had none, and a new program may take it further. Any other item simply runs again. */
    private static final long RELAUNCH = 2;

    private static final int LEAST_RELAUNCH = 16;
    private static final int BATCHES_PER_THREAD = 8;
    private static final boolean COLLECTS_FIRST =
            Boolean.parseBoolean(SundaSettings.get().test.get("sunda.test.gcBeforeResume"));

    /** The items in [relaunchBegin, relaunchEnd) are left for the caller to run from their start. */
    long relaunchBegin;
    long relaunchEnd;

    private final SundaJob job;
    private final SundaEngineRound round;
    private final long[] exits;
    private final int count;
    private final int threads;
    private final AtomicInteger claimed = new AtomicInteger();
    /** Helpers share it while they use the round's memory, and in the end the caller takes it for good. */
    private final StampedLock inUse = new StampedLock();
    private volatile Throwable thrown;
    private Semaphore standInDone;

    SundaEngineExits(SundaJob job, SundaEngineRound round, boolean mayRelaunch) {
        this.job = job;
        this.round = round;
        this.exits = round.exits;
        this.count = exits.length / WORDS;
        this.threads = Math.min(count, parallelism());
        if (mayRelaunch) {
            chooseRelaunch();
        }
    }

    long jvmItems() {
        return count - (relaunchEnd - relaunchBegin);
    }

    /** Returns once no thread uses the round any more, also if an item throws. */
    void finish() {
        if (COLLECTS_FIRST) {
            System.gc();
        }
        try {
            recruit(threads - 1);
            if (!leaveToPlatformThread()) {
                work();
            }
        } finally {
            dismiss();
            inUse.writeLock();
        }
        if (thrown != null) {
            Unsafe.getUnsafe().throwException(thrown);
        }
    }

    /**
     * An item resumes above a native frame, so on a virtual thread it would block its carrier. If it waits for a lock,
     * the holder may then find no carrier to run on.
     */
    private boolean leaveToPlatformThread() {
        if (!"java.lang.VirtualThread".equals(Thread.currentThread().getClass().getName()) || !resumesAny()) {
            return false;
        }
        standInDone = new Semaphore(0);
        if (!SundaDaemons.start(this, "Sunda exits", 0)) {
            return false;
        }
        standInDone.acquireUninterruptibly();
        return true;
    }

    /** For the thread that stands in for a virtual one. */
    @Override
    public void run() {
        try {
            help();
        } finally {
            standInDone.release();
        }
    }

    private boolean resumesAny() {
        for (int i = 0; i < count; i++) {
            if (action(i) == RESUME) {
                return true;
            }
        }
        return false;
    }

    @Override
    void help() {
        long stamp = inUse.tryReadLock();
        if (stamp == 0) {
            return;
        }
        try {
            work();
        } catch (Error e) {
            keepFirst(e);
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    private void work() {
        int batch = count / (BATCHES_PER_THREAD * threads) + 1;
        for (int from = claimed.getAndAdd(batch); from < count; from = claimed.getAndAdd(batch)) {
            finish(from, Math.min(from + batch, count));
        }
    }

    /** Takes the longest run of adjacent items but for its first, which initialises the class that they wait for. */
    private void chooseRelaunch() {
        int length = 0;
        for (int i = 0; i < count; i++) {
            boolean continues = length > 0 && item(i) == item(i - 1) + 1;
            length = action(i) != RELAUNCH ? 0 : continues ? length + 1 : 1;
            if (length >= LEAST_RELAUNCH && length - 1 > relaunchEnd - relaunchBegin) {
                relaunchEnd = item(i) + 1;
                relaunchBegin = relaunchEnd - (length - 1);
            }
        }
    }

    /** After an exception no item starts, but those that have had an effect still run to their end. */
    private void finish(int from, int to) {
        ThreadLocalRandom.current();  // A frame may hold the generator, which is seeded for each thread.
        for (int i = from; i < to; i++) {
            try {
                if (thrown == null || action(i) == RESUME) {
                    finishItem(i);
                }
            } catch (Throwable e) {
                keepFirst(e);
            }
        }
    }

    private void finishItem(int index) {
        long item = item(index);
        boolean relaunches = item >= relaunchBegin && item < relaunchEnd;
        // The lane holds what it carried from the items before this one, which must be handed in either way.
        try (SundaJob.Turn turn = job.enter(relaunches ? item - 1 : item, exits[WORDS * index + 1], round.image)) {
            if (action(index) == RESUME) {
                round.resume(index, turn.lane);
            } else if (!relaunches) {
                job.item(item);
            }
            turn.complete();
        }
    }

    private synchronized void keepFirst(Throwable e) {
        if (thrown == null) {
            thrown = e;
        }
    }

    private long item(int index) {
        return exits[WORDS * index];
    }

    private long action(int index) {
        return exits[WORDS * index + 2];
    }
}
