package java.util.stream;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps arrays on the GPU across the streams of one thread. Before any part of a stream runs on the JVM, the scope
 * brings them back and stands aside until that stream ends.
 */
final class SundaScope {
    private static final ThreadLocal<SundaScope> INNERMOST = new ThreadLocal<>();
    /** Over all threads. While it is 0, streams need not look for a scope. */
    private static final AtomicInteger OPEN = new AtomicInteger();

    // These are set if there is a residence.
    SundaEngineDevice device;
    SundaScopeArrays kept;

    private final Thread owner = Thread.currentThread();
    private SundaScope outer = INNERMOST.get();
    /** The native {@code Residence}, or 0 if the scope keeps nothing, is closed, or its device has failed. */
    private long residence;
    private boolean isClosed;
    /** The streams in progress on the owner. All but the first were started by items on the JVM. */
    private int depth;
    private boolean isAside;

    private SundaScope(Object[] objects) {
        try {
            device = SundaEngineDevice.withOwnMemory();
            kept = device == null ? null : new SundaScopeArrays(objects);
            if (kept != null && kept.arrays.length > 0) {
                residence = create(device.address, kept.describe());
            }
        } catch (SundaEngineRefusal e) {
            kept = null;
        }
    }

    /** The scope keeps nothing if there is no GPU, no large array, or no room. */
    static SundaScope open(Object[] objects) {
        SundaScope outer = INNERMOST.get();
        if (outer != null) {
            outer.sync();
        }
        SundaScope scope = new SundaScope(objects);
        INNERMOST.set(scope);
        OPEN.incrementAndGet();
        return scope;
    }

    /** Notes that a stream begins on this thread. Returns the scope to {@link #leave} when it ends, or null. */
    static SundaScope enter() {
        SundaScope scope = innermost();
        if (scope != null) {
            scope.depth++;
        }
        return scope;
    }

    void leave() {
        isAside &= --depth > 0;
    }

    /** The scope whose arrays this thread's stream should use, or null. */
    static SundaScope active() {
        SundaScope scope = innermost();
        return scope != null && scope.depth == 1 && !scope.isAside && scope.residence != 0 ? scope : null;
    }

    /** Lets the rest of this thread's stream read and write Java's own arrays. */
    static void standAside() {
        SundaScope scope = active();
        if (scope != null) {
            scope.isAside = true;
            scope.bringBack();
        }
    }

    /** For a parallel stream that the JDK is about to run without passing through {@link #enter}. */
    static void syncBetweenStreams() {
        SundaScope scope = innermost();
        if (scope != null && scope.depth == 0) {
            scope.bringBack();
        }
    }

    /** Makes sure that the arrays are on the device. Returns the residence, or 0 if they cannot be. */
    long send(SundaStatistics statistics) {
        try {
            statistics.uploadedBytes += send(residence, kept.arrays);
        } catch (SundaEngineRefusal e) {
            giveUp();
        }
        return residence;
    }

    void sync() {
        requireOwner();
        bringBack();
    }

    void close() {
        requireOwner();
        if (isClosed) {
            return;
        }
        isClosed = true;
        try {
            bringBack();
        } finally {
            giveUp();
            unlink();
        }
    }

    private static SundaScope innermost() {
        return OPEN.get() == 0 ? null : INNERMOST.get();
    }

    private void bringBack() {
        if (residence == 0) {
            return;
        }
        try {
            fetch(residence, kept.arrays);
        } catch (SundaEngineRefusal e) {
            giveUp();
            throw new IllegalStateException("the device failed, and what streams wrote to the arrays of a keepOnDevice "
                    .concat("scope since it was last synced is lost: ").concat(e.getMessage()));
        }
    }

    private void giveUp() {
        if (residence != 0) {
            destroy(residence);
            residence = 0;
        }
    }

    private void unlink() {
        OPEN.decrementAndGet();
        if (INNERMOST.get() == this) {
            INNERMOST.set(outer);
        }
        for (SundaScope inner = INNERMOST.get(); inner != null; inner = inner.outer) {
            inner.outer = inner.outer == this ? outer : inner.outer;
        }
    }

    private void requireOwner() {
        if (Thread.currentThread() != owner) {
            throw new IllegalStateException("a keepOnDevice scope belongs to the thread that opened it");
        }
    }

    private static native long create(long device, int[] kindsAndLengths);

    /** Returns the bytes that it moved. */
    private static native long send(long residence, Object[] arrays);

    private static native void fetch(long residence, Object[] arrays);

    private static native void destroy(long residence);
}
