package java.util.stream;

/**
 * Keeps a program's rounds short. Only between rounds do its exited items finish, and does it meet other threads, which
 * may be cancelling the stream or watching its progress.
 */
final class SundaEnginePace {
    private static final double ROUND_NANOS = 100e6;
    /** A round lasts long enough to repay moving its data, which the next may have to move again. */
    private static final double NANOS_PER_BYTE = 4;
    private static final long LEAST_CPU_ITEMS = 1 << 10;
    private static final long LEAST_GPU_ITEMS = 1 << 18;

    /** For the CPU and the GPU. A race only changes the size of a round. */
    private final long[] items = {LEAST_CPU_ITEMS, LEAST_GPU_ITEMS};

    long itemsFor(SundaEngineDevice device) {
        return items[device.actsAsGpu() ? 1 : 0];
    }

    void ran(SundaEngineDevice device, long count, long nanos, long bytes) {
        double wanted = Math.max(ROUND_NANOS, NANOS_PER_BYTE * bytes);
        // A round that is both quick and smaller than allowed shows mostly its fixed costs.
        if (count >= itemsFor(device) || nanos > wanted) {
            long least = device.actsAsGpu() ? LEAST_GPU_ITEMS : LEAST_CPU_ITEMS;
            items[device.actsAsGpu() ? 1 : 0] = Math.max(least, (long) (count * wanted / Math.max(nanos, 1)));
        }
    }
}
