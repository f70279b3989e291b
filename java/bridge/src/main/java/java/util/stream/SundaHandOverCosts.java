package java.util.stream;

/**
 * Whether handing over pays at one site, under {@code auto}. The engine times only the prefix, and cannot see that
 * the JDK would have fed the collector with no arrays in between. So this compares whole calls.
 */
final class SundaHandOverCosts {
    private static final int LONGEST_REST = 256;

    private double stockNanosPerItem = Double.POSITIVE_INFINITY;
    private int rest;
    private int callsToRest;

    /** Whether this call is one of those that are left to the JDK after a loss. */
    synchronized boolean rests() {
        if (callsToRest == 0) {
            return false;
        }
        callsToRest--;
        return true;
    }

    synchronized void ranStock(long items, long nanos) {
        stockNanosPerItem = (double) nanos / items;
    }

    synchronized void handedOver(long items, long nanos, boolean fromDevice) {
        boolean won = fromDevice && nanos < stockNanosPerItem * items;
        rest = won ? 0 : Math.min(2 * rest + 1, LONGEST_REST);
        callsToRest = rest;
    }
}
