package java.util.stream;

/** What one site's calls of about one size have cost in each place, and so where the next should run. */
final class SundaEngineCosts {
    static final int JVM = 0;
    static final int CPU = 1;
    static final int GPU = 2;
    static final int PLACES = 3;

    /** No device can gain on a call that is shorter. */
    private static final double LEAST_GAINFUL_NANOS = 15_000;
    /** The best that a GPU can do: a launch, and copies through pinned buffers at full speed. */
    private static final double GPU_LAUNCH_NANOS = 30_000;
    private static final double GPU_BYTES_PER_NANO = 35;
    /** A place that is so many times slower than another is not just cold. */
    private static final double CLEARLY_SLOWER = 8;
    /** The most that the CPU has been seen to gain on the JVM, with a margin. */
    private static final double MOST_VECTOR_GAIN = 40;
    /** First runs pay for cold code and pages. A device gets three and this long, or two long ones. */
    private static final double WARM_UP_NANOS = 60e6;
    private static final double LONG_WARM_UP_NANOS = 400e6;
    private static final int MOST_PROVISIONAL_RUNS = 12;
    /** A loser runs again once the winner has run for so many times what the trial would lose. */
    private static final double FIRST_PATIENCE = 4;
    private static final double LAST_PATIENCE = 256;

    private final Estimate[] estimates = {new Estimate(), new Estimate(), new Estimate()};
    private double gpuFloorPerItem = Double.POSITIVE_INFINITY;

    /** All costs are in nanoseconds for each item. */
    private static final class Estimate {
        double latest = Double.POSITIVE_INFINITY;
        double previous = Double.POSITIVE_INFINITY;
        int runs;
        double spentNanos;
        /** The device may yet find a faster kernel. */
        boolean isProvisional;
        /** The latest run did, and the next may only have to refresh it. */
        boolean builtImage;
        double idleNanos;
        double patience = FIRST_PATIENCE;

        /** One slow run, from a collection or a cold cache, changes nothing; two do. */
        double cost() {
            return Math.min(latest, previous);
        }

        boolean isWarm() {
            return runs == 2 ? spentNanos >= LONG_WARM_UP_NANOS && !builtImage
                    : runs > 2 && spentNanos >= WARM_UP_NANOS;
        }
    }

    /** @param jvmGuess what an item cost the JVM at another size, or infinity */
    SundaEngineCosts(double jvmGuess) {
        estimates[JVM].latest = jvmGuess;
    }

    static int bit(int place) {
        return 1 << place;
    }

    synchronized double jvmCost() {
        return estimates[JVM].cost();
    }

    /** Whether a GPU has yet to run, and is not known to have no chance. */
    synchronized boolean isGpuUntried() {
        return estimates[GPU].runs == 0 && (Double.isInfinite(gpuFloorPerItem) || gpuCouldWin());
    }

    synchronized void record(int place, long items, double nanos, boolean isProvisional, boolean builtImage) {
        Estimate estimate = estimates[place];
        estimate.spentNanos += nanos;
        estimate.builtImage = builtImage;
        estimate.isProvisional = isProvisional && estimate.runs < MOST_PROVISIONAL_RUNS;
        estimate.previous = estimate.runs == 0 ? Double.POSITIVE_INFINITY : estimate.latest;
        estimate.latest = nanos / items;
        estimate.runs = Math.min(estimate.runs + 1, Integer.MAX_VALUE - 1);
        boolean lost = estimate.isWarm() && estimate.cost() > leastCost(-1);
        estimate.patience = lost ? Math.min(4 * estimate.patience, LAST_PATIENCE) : FIRST_PATIENCE;
        for (Estimate other : estimates) {
            other.idleNanos = other == estimate ? 0 : other.idleNanos + nanos;
        }
    }

    /** Makes a device that gave up a loser, which is tried again as rarely as any other. */
    synchronized void recordFailure(int place) {
        Estimate estimate = estimates[place];
        estimate.latest = CLEARLY_SLOWER * estimates[JVM].cost();
        estimate.previous = estimate.latest;
        estimate.runs = Math.max(estimate.runs, 2);
        estimate.spentNanos = LONG_WARM_UP_NANOS;
        estimate.isProvisional = false;
        estimate.builtImage = false;
        estimate.patience = Math.min(4 * estimate.patience, LAST_PATIENCE);
        estimate.idleNanos = 0;
    }

    /** Notes how much data some items need, and returns whether a GPU could beat the time that they took. */
    synchronized boolean recordFootprint(long items, long bytes, double nanos) {
        gpuFloorPerItem = (GPU_LAUNCH_NANOS + bytes / GPU_BYTES_PER_NANO) / items;
        return gpuFloorPerItem < Math.min(nanos / items, leastCost(bit(JVM) | bit(CPU)));
    }

    /** @param ready a {@link #bit} for each device that has a kernel */
    synchronized int choose(long items, int ready) {
        if (estimates[JVM].cost() * items < LEAST_GAINFUL_NANOS) {
            return JVM;
        }
        int places = (ready | bit(JVM)) & (gpuCouldWin() ? -1 : ~bit(GPU));
        double least = leastCost(places);
        int winner = JVM;
        for (int place = GPU; place >= JVM; place--) {
            if ((places & bit(place)) == 0) {
                continue;
            }
            if (isDueForTrial(place, items, least)) {
                return place;
            }
            winner = estimates[place].cost() == least ? place : winner;
        }
        return winner;
    }

    /** A run on the CPU can cost as much as a hundred on a GPU, so it is not warmed up for nothing. */
    private boolean cpuCouldWin(double least) {
        Estimate cpu = estimates[CPU];
        if (least < estimates[GPU].cost()) {
            return true;
        }
        return cpu.runs == 0 ? least >= estimates[JVM].cost() / MOST_VECTOR_GAIN
                : cpu.spentNanos < WARM_UP_NANOS || cpu.cost() < CLEARLY_SLOWER / 2 * least;
    }

    private boolean gpuCouldWin() {
        return gpuFloorPerItem < leastCost(bit(JVM) | bit(CPU));
    }

    private boolean isDueForTrial(int place, long items, double least) {
        Estimate estimate = estimates[place];
        double ratio = estimate.cost() / least;
        boolean isWarming = estimate.runs < 2 || !estimate.isWarm() && ratio < CLEARLY_SLOWER;
        if (isWarming && (place == GPU || place == CPU && cpuCouldWin(least))) {
            return true;
        }
        if (Double.isInfinite(ratio)) {
            return false;
        }
        double lossNanos = Math.max(estimate.cost() - least, least / 4) * items;
        if (estimate.isProvisional && ratio < CLEARLY_SLOWER && estimate.idleNanos > 2 * lossNanos) {
            return true;
        }
        return ratio > 1 && estimate.idleNanos > estimate.patience * lossNanos * Math.min(ratio, 16);
    }

    private double leastCost(int places) {
        double least = Double.POSITIVE_INFINITY;
        for (int place = 0; place < PLACES; place++) {
            if ((places & bit(place)) != 0) {
                least = Math.min(least, estimates[place].cost());
            }
        }
        return least;
    }
}
