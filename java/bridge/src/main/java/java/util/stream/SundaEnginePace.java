package java.util.stream;

/** Decides how large one program's rounds are. A race only changes the size of a round. */
final class SundaEnginePace {
    /** Records that end a round, at first. Few, because an exit may throw, or teach the compiler something. */
    private static final int FIRST_RECORD_LIMIT = 64;
    private static final int LAST_RECORD_LIMIT = 1 << 16;
    private static final int FIRST_PROBE = 8;
    private static final int LAST_PROBE = 2048;

    private static final long LONGEST_PIECEWISE_CALL = 1 << 16;
    private static final long LARGEST_PIECEWISE_IMAGE = 4 << 20;
    private static final int PIECES = 16;
    private static final int LEAST_PIECE = 64;

    /** A search by brute force ends when an item prints, throws or exits, and that item waits for its round. */
    private static final long LEAST_ENDLESS_CALL = 1 << 29;
    private static final double ROUND_NANOS = 100e6;
    /** A round lasts long enough to repay moving its data, which the next may have to move again. */
    private static final double NANOS_PER_BYTE = 4;
    private static final long FIRST_CPU_ITEMS = 1 << 10;
    /** Enough to fill the vector lanes of every core. */
    private static final long LEAST_CPU_ITEMS = 32L * Runtime.getRuntime().availableProcessors();
    private static final long LEAST_GPU_ITEMS = 1 << 18;

    private final boolean meetsThreads;
    /** What a brief round gets through, on the CPU and on the GPU. */
    private final long[] briefItems = {Math.max(FIRST_CPU_ITEMS, LEAST_CPU_ITEMS), LEAST_GPU_ITEMS};
    private volatile long probeItems;
    private volatile int recordLimit = FIRST_RECORD_LIMIT;

    /**
     * @param needsProbe it has exits that compiling again would cure, which every item could take
     * @param meetsThreads it uses volatiles or atomics
     */
    SundaEnginePace(boolean needsProbe, boolean meetsThreads) {
        this.meetsThreads = meetsThreads;
        probeItems = needsProbe ? FIRST_PROBE : Long.MAX_VALUE;
    }

    int recordLimit() {
        return recordLimit;
    }

    /** Plans the round for as many of the items in [begin, end) as it should take. */
    void plan(SundaEngineRound round, SundaEngineCall call, SundaEngineDevice device, long begin, long end) {
        long most = mustBeBrief(call) ? Math.min(end - begin, briefItems[indexOf(device)]) : end - begin;
        long probed = Math.min(most, probeItems);
        round.plan(device, begin, begin + probed);
        if (probed < most && round.hasLongItems()) {
            probeItems = Long.MAX_VALUE;
            round.plan(device, begin, begin + most);
        }
    }

    /** Learns from a round that ran so many items. */
    void ran(SundaEngineRound round, SundaEngineCall call, SundaEngineDevice device, long items, long nanos) {
        if (mustBeBrief(call)) {
            fitToTime(device, items, nanos, Math.max(ROUND_NANOS, NANOS_PER_BYTE * round.footprintBytes));
        }
        long probe = probeItems;
        if (items > 0 && probe != Long.MAX_VALUE) {
            probeItems = Math.min(probe < LAST_PROBE ? 16 * probe : Long.MAX_VALUE, largestProbe(round, call, device));
        }
        if (round.outOfRecords) {
            recordLimit = Math.min(8 * recordLimit, LAST_RECORD_LIMIT);
        }
    }

    /**
     * Only between rounds do exited items finish, and does a program meet other threads, which may be cancelling the
     * stream or watching its progress.
     */
    private boolean mustBeBrief(SundaEngineCall call) {
        return meetsThreads || call.size() >= LEAST_ENDLESS_CALL;
    }

    private void fitToTime(SundaEngineDevice device, long items, long nanos, double wantedNanos) {
        // A round that is both quick and smaller than allowed shows mostly its fixed costs.
        if (items >= briefItems[indexOf(device)] || nanos > wantedNanos) {
            long least = device.actsAsGpu() ? LEAST_GPU_ITEMS : LEAST_CPU_ITEMS;
            briefItems[indexOf(device)] = Math.max(least, (long) (items * wantedNanos / Math.max(nanos, 1)));
        }
    }

    /** A GPU starts all of a short stream's items at once, so records cannot stop it when they begin to exit. */
    private static long largestProbe(SundaEngineRound round, SundaEngineCall call, SundaEngineDevice device) {
        boolean isShort = call.size() <= LONGEST_PIECEWISE_CALL && round.image.size() <= LARGEST_PIECEWISE_IMAGE;
        return isShort && round.end < call.end && device.actsAsGpu()
                ? Math.max(call.size() / PIECES, LEAST_PIECE) : Long.MAX_VALUE;
    }

    private static int indexOf(SundaEngineDevice device) {
        return device.actsAsGpu() ? 1 : 0;
    }
}
