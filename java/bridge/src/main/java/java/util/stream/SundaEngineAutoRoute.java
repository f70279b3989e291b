package java.util.stream;

import static java.util.stream.SundaEngineCosts.CPU;
import static java.util.stream.SundaEngineCosts.GPU;
import static java.util.stream.SundaEngineCosts.JVM;
import static java.util.stream.SundaEngineCosts.PLACES;
import static java.util.stream.SundaEngineCosts.bit;

/** Takes a stream from place to place, as better ones become ready or a device gives up, and measures each. */
final class SundaEngineAutoRoute implements SundaEngineRoute {
    /** A stream that would take the JVM this long runs on the CPU in pieces, until a GPU has been tried. */
    private static final double LEAST_PIECEWISE_NANOS = 3e8;
    private static final int PIECES = 16;
    /** Enough to fill the vector lanes of every core. */
    private static final int LEAST_PIECE = 32 * Runtime.getRuntime().availableProcessors();
    /** A smaller share of a stream says too little about the whole. */
    private static final double LEAST_TELLING_SHARE = 0.125;

    private final SundaEngineSite site;
    private final SundaEnginePlacement placement;
    private final SundaEngineCosts costs;
    private final long size;
    private final SundaStatistics statistics;
    private final long start = System.nanoTime();

    private final long[] itemsAt = new long[PLACES];
    private final long[] nanosAt = new long[PLACES];
    private long doneItems;
    /** A bit for each device that has given up on this stream. */
    private int blocked;
    private boolean isProvisional;
    private boolean builtImage;

    SundaEngineAutoRoute(SundaEngineSite site, long size, SundaStatistics statistics) {
        this.site = site;
        this.placement = site.placement;
        this.costs = placement.costs(size);
        this.size = size;
        this.statistics = statistics;
    }

    static SundaEngineDevice deviceAt(int place) {
        return place == GPU ? SundaEngineDevice.gpu() : SundaEngineDevice.cpu();
    }

    @Override
    public void run(SundaJob job, long begin, long end) {
        SundaEngineCall call = new SundaEngineCall(site, job, begin, end, statistics);
        for (long next = begin; next < end; ) {
            placement.prepare(CPU, call);
            placement.prepareGpuEagerly(size, call);
            int ready = placement.ready();
            int place = costs.choose(size, ready & ~blocked);
            long from = next;
            long before = System.nanoTime();
            next = place == JVM ? new SundaEngineRelay(call, from, size - doneItems, ready).run()
                    : runOnDevice(call, from, place, ready);
            nanosAt[place] += System.nanoTime() - before;
            itemsAt[place] += next - from;
            doneItems += next - from;
        }
    }

    /** Charges each place what the stream would have taken there alone, with what it took between its jobs. */
    @Override
    public void finish() {
        long between = System.nanoTime() - start - nanosAt[JVM] - nanosAt[CPU] - nanosAt[GPU];
        for (int place = 0; place < PLACES; place++) {
            if (itemsAt[place] == 0 || (blocked & bit(place)) != 0) {
                continue;
            }
            double share = (double) itemsAt[place] / doneItems;
            long nanos = between + (long) (nanosAt[place] / share);
            if (place == JVM && (share >= LEAST_TELLING_SHARE || Double.isInfinite(costs.jvmCost()))) {
                placement.ranOnJvm(size, nanos);
            } else if (share >= LEAST_TELLING_SHARE) {
                costs.record(place, size, nanos, place == CPU && isProvisional, builtImage);
            }
        }
    }

    private long runOnDevice(SundaEngineCall call, long from, int place, int ready) {
        SundaEngineRounds rounds = new SundaEngineRounds(call, deviceAt(place), false);
        long before = System.nanoTime();
        long next = from;
        do {
            next = rounds.run(next, next + Math.min(call.end - next, pieceSize(place)));
            long nanos = System.nanoTime() - before;
            if (place == CPU && rounds.obstacle == null
                    && costs.recordFootprint(next - from, rounds.footprintBytes, nanos)) {
                placement.warm(GPU, nanos);
                placement.prepare(GPU, call);
            }
        } while (next < call.end && rounds.obstacle == null && placement.ready() == ready
                && costs.choose(size, ready & ~blocked) == place);

        isProvisional |= rounds.isProvisional;
        builtImage |= rounds.builtImage;
        if (rounds.obstacle == SundaEngineRefusal.NOT_READY) {
            placement.prepareAgain(place, call);
        } else if (rounds.obstacle != null) {
            blocked |= bit(place);
            costs.recordFailure(place);
            placement.blocked(rounds.obstacle);
        }
        return next;
    }

    private long pieceSize(int place) {
        boolean piecewise = place == CPU && costs.jvmCost() * size >= LEAST_PIECEWISE_NANOS
                && costs.isGpuUntried() && placement.expectsGpu();
        return piecewise ? Math.max(size / PIECES + 1, LEAST_PIECE) : Long.MAX_VALUE;
    }
}
