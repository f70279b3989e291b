package java.util.stream;

import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds large images for a short while after their rounds. Otherwise any collection would make the next round build
 * its image anew. The hold is soft, so it causes no shortage of memory, and a thread ends it when the time is up.
 */
final class SundaImageKeeper implements Runnable {
    private static final int LEAST_OBJECTS = 10_000;
    private static final long HOLD_NANOS = 2_000_000_000L;
    private static final Map<SundaImageGraph, Hold> HOLDS = new WeakHashMap<>();

    private static boolean isRunning;

    private SundaImageKeeper() {
    }

    private static final class Hold extends SoftReference<Object> {
        final long start = System.nanoTime();

        Hold(Object image) {
            super(image);
        }
    }

    static void keep(SundaImageGraph image) {
        if (image.objectCount < LEAST_OBJECTS) {
            return;
        }
        synchronized (HOLDS) {
            isRunning = isRunning || SundaDaemons.start(new SundaImageKeeper(), "Sunda images", 0);
            if (isRunning) {
                HOLDS.put(image, new Hold(image));
            }
        }
    }

    /** For an image that is in use again, or whose memory is about to serve another. It may be null. */
    static void drop(SundaImageGraph image) {
        synchronized (HOLDS) {
            HOLDS.remove(image);
        }
    }

    @Override
    public void run() {
        do {
            LockSupport.parkNanos(HOLD_NANOS / 4);
        } while (releaseOldHolds());
    }

    private static boolean releaseOldHolds() {
        synchronized (HOLDS) {
            try {
                for (var holds = HOLDS.values().iterator(); holds.hasNext(); ) {
                    if (System.nanoTime() - holds.next().start > HOLD_NANOS) {
                        holds.remove();
                    }
                }
            } catch (OutOfMemoryError e) {
                HOLDS.clear();  // The collector has ended them all.
            }
            isRunning = !HOLDS.isEmpty();
            return isRunning;
        }
    }
}
