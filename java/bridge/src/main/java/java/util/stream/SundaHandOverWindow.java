package java.util.stream;

import java.lang.ref.WeakReference;

/**
 * How many items' values one site hands over at a time. The JDK keeps only one value on each thread, so objects start
 * with as many, and their windows grow as far as they prove to be small.
 */
final class SundaHandOverWindow {
    private static final Runtime RUNTIME = Runtime.getRuntime();
    /** Leaves room for two windows on each thread, in a small part of the heap. */
    private static final long MOST_BYTES = RUNTIME.maxMemory() / 8 / RUNTIME.availableProcessors();
    private static final int SMALL_VALUE_BYTES = 64;
    private static final int MOST_ITEMS = (int) Math.max(1 << 10, Math.min(1 << 22, MOST_BYTES / SMALL_VALUE_BYTES));
    private static final int GROWTH = 16;

    /** A race only changes the size of a window. */
    private volatile int objectItems = RUNTIME.availableProcessors();

    int items(SundaPlan plan) {
        return SundaStages.shape(plan.stages) == StreamShape.REFERENCE ? objectItems : MOST_ITEMS;
    }

    /** As {@link SundaPlan#values}. */
    Object fill(SundaPlan plan, long offset, int count) {
        SundaStatistics statistics = plan.statistics;
        long deviceItems = statistics.deviceItems;
        long allocated = statistics.allocatedBytes;
        WeakReference<Object> untilCollection = new WeakReference<>(new Object());
        long heap = usedHeap();
        Object values = plan.values(offset, count);

        // Either measure counts garbage too, and the heap's also counts an image, which no window makes smaller.
        long bytes = usedHeap() - heap;
        boolean isBound = bytes >= 0 && !untilCollection.refersTo(null);
        if (statistics.deviceItems - deviceItems > count / 2) {
            bytes = Math.min(statistics.allocatedBytes - allocated, isBound ? bytes : Long.MAX_VALUE);
            isBound = true;
        }
        long most = isBound ? Math.max(objectItems, (long) GROWTH * count) : objectItems;
        long fitting = (long) ((double) count * MOST_BYTES / Math.max(bytes, 1));
        objectItems = (int) Math.min(Math.max(Math.min(most, fitting), RUNTIME.availableProcessors()), MOST_ITEMS);
        return values;
    }

    private static long usedHeap() {
        return RUNTIME.totalMemory() - RUNTIME.freeMemory();
    }
}
