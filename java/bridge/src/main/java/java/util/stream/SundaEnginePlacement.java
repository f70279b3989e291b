package java.util.stream;

import static java.util.stream.SundaEngineCosts.CPU;
import static java.util.stream.SundaEngineCosts.GPU;
import static java.util.stream.SundaEngineCosts.JVM;
import static java.util.stream.SundaEngineCosts.bit;

/**
 * Decides, under {@code auto}, where one site's calls run and when it is worth compiling. A site starts on the JVM,
 * is compiled for the CPU once it is hot, and for the GPU once the CPU's times and footprints show that one could win.
 */
final class SundaEnginePlacement {
    /** A site is hot when calls of at least the first length have taken the second in all. */
    private static final long LEAST_HOT_CALL_NANOS = 100_000;
    private static final long HOT_NANOS = 50_000_000;
    private static final long FIRST_BACKOFF_NANOS = 4_000_000_000L;
    /** A call that is shorter, or has fewer items, is not worth moving in mid-stream. */
    private static final long LEAST_MOVABLE_NANOS = 10_000_000;
    private static final long LEAST_MOVABLE_ITEMS = 64;
    private static final long LEAST_EAGER_CALL_NANOS = 50_000_000;
    /** Reading the clock costs short calls a few percent, so only some of them are timed. */
    private static final long ALWAYS_TIMED_NANOS = 20_000;
    private static final int SHORT_CALLS_PER_TIMING = 64;

    /** By the logarithm of the number of items. */
    private final Size[] sizes = new Size[Long.SIZE + 1];
    /** For each device, how long hot calls must yet run before it is prepared. */
    private final long[] coldNanos = {0, HOT_NANOS, 0};
    private long backoffNanos = FIRST_BACKOFF_NANOS;
    private double latestJvmCost = Double.POSITIVE_INFINITY;

    // Each has a bit for each device.
    private volatile int ready;
    private volatile int preparing;
    private volatile boolean awaitsJob;
    private volatile String obstacle;

    /** Races on its counters only change which call is timed. */
    private static final class Size {
        final SundaEngineCosts costs;
        int untimedCalls;
        boolean isLong;

        Size(double jvmGuess) {
            costs = new SundaEngineCosts(jvmGuess);
        }
    }

    boolean wants(long items) {
        Size size = sizes[indexOf(items)];
        if (size == null) {
            // Nothing says that this call is short, and only a job can move in mid-stream.
            return items >= LEAST_MOVABLE_ITEMS && obstacle == null || items > 0 && ready != 0;
        }
        if (size.untimedCalls > 0) {
            return false;
        }
        return awaitsJob || preparing != 0 && size.isLong || ready != 0 && size.costs.choose(items, ready) != JVM;
    }

    boolean times(long items) {
        Size size = sizes[indexOf(items)];
        return size == null ? items > 0 : --size.untimedCalls < 0;
    }

    String reason() {
        if (preparing != 0) {
            return SundaEngineRefusal.NOT_READY.getMessage();
        }
        if (obstacle != null) {
            return obstacle;
        }
        return ready != 0 ? "is faster on the JVM at this size" : "has not run long enough to be worth compiling";
    }

    int ready() {
        return ready;
    }

    /** Whether a GPU is ready or may yet be, so that a long call on the CPU should look up now and then. */
    synchronized boolean expectsGpu() {
        return coldNanos[GPU] <= 0;
    }

    SundaEngineCosts costs(long items) {
        return sizeOf(items).costs;
    }

    void ranOnJvm(long items, long nanos) {
        Size size = sizeOf(items);
        size.costs.record(JVM, items, nanos, false, false);
        double cost = size.costs.jvmCost();
        double callNanos = cost * items;
        size.isLong = callNanos >= LEAST_MOVABLE_NANOS;
        size.untimedCalls = nanos < ALWAYS_TIMED_NANOS && ready == 0 ? SHORT_CALLS_PER_TIMING : 0;
        synchronized (this) {
            latestJvmCost = cost;
            if (callNanos >= LEAST_HOT_CALL_NANOS) {
                warm(CPU, nanos);
                awaitsJob = mayPrepare(CPU);
            }
        }
    }

    /** Counts time that a device could have saved. */
    synchronized void warm(int place, long nanos) {
        coldNanos[place] = Math.max(0, coldNanos[place] - nanos);
    }

    /** Counts a call that is still running as hot, unless the compiler has refused this site before. */
    synchronized void warmAtOnce() {
        if (obstacle == null) {
            coldNanos[CPU] = 0;
        }
    }

    /** Starts to compile the call's job in the background, if the site is hot and that is not done or under way. */
    synchronized void prepare(int place, SundaEngineCall call) {
        awaitsJob &= place != CPU;
        if (mayPrepare(place) && SundaEngineCompiler.submit(this, place, call)) {
            preparing |= bit(place);
        }
    }

    /** Readies a GPU along with the CPU, if calls are so long that their footprints are not worth waiting for. */
    synchronized void prepareGpuEagerly(long items, SundaEngineCall call) {
        if (((ready | preparing) & bit(CPU)) != 0 && latestJvmCost * items >= LEAST_EAGER_CALL_NANOS) {
            prepare(GPU, call);
        }
    }

    /** The device has no kernel for the objects or the range of this call. */
    synchronized void prepareAgain(int place, SundaEngineCall call) {
        ready &= ~bit(place);
        prepare(place, call);
    }

    /** @param refusal null if the device is ready */
    synchronized void prepared(int place, SundaEngineRefusal refusal) {
        preparing &= ~bit(place);
        if (refusal == null) {
            ready |= bit(place);
            obstacle = null;
            return;
        }
        coldNanos[place] = backoffNanos;
        backoffNanos = Math.min(4 * backoffNanos, Long.MAX_VALUE / 4);
        if (place == CPU) {
            obstacle = refusal.getMessage();
        }
    }

    /** A device gave up on some items. */
    void blocked(SundaEngineRefusal refusal) {
        obstacle = refusal.getMessage();
    }

    private boolean mayPrepare(int place) {
        return coldNanos[place] <= 0 && ((ready | preparing) & bit(place)) == 0;
    }

    private Size sizeOf(long items) {
        Size size = sizes[indexOf(items)];
        return size != null ? size : addSize(indexOf(items));
    }

    private synchronized Size addSize(int index) {
        if (sizes[index] == null) {
            sizes[index] = new Size(latestJvmCost);
        }
        return sizes[index];
    }

    private static int indexOf(long items) {
        return Long.SIZE - Long.numberOfLeadingZeros(items);
    }
}
