package java.util.stream;

import java.lang.ref.WeakReference;

/**
 * How many items' values one site hands over at a time. The JDK keeps only one value on each thread, so objects start
 * with as many, and their windows grow as far as the heap shows them to be small.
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
        WeakReference<Object> untilCollection = new WeakReference<>(new Object());
        long before = usedHeap();
        Object values = plan.values(offset, count);
        long grown = usedHeap() - before;
        // After a collection the heap has grown by at least so much, and maybe by far more.
        boolean wasCollected = untilCollection.refersTo(null) || grown < 0;
        long most = wasCollected ? objectItems : Math.max(objectItems, (long) GROWTH * count);
        long fitting = (long) ((double) count * MOST_BYTES / Math.max(grown, 1));
        objectItems = (int) Math.min(Math.max(Math.min(most, fitting), RUNTIME.availableProcessors()), MOST_ITEMS);
        return values;
    }

    private static long usedHeap() {
        return RUNTIME.totalMemory() - RUNTIME.freeMemory();
    }
}
