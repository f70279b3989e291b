package java.util.stream;

import static java.util.stream.SundaEngineCosts.CPU;
import static java.util.stream.SundaEngineCosts.GPU;
import static java.util.stream.SundaEngineCosts.JVM;
import static java.util.stream.SundaEngineCosts.bit;

/** Takes one call under {@code auto} from place to place, as better ones become ready or a device gives up. */
final class SundaEngineRoute {
    /** A call that would take the JVM this long runs on the CPU in pieces, while a GPU may become ready. */
    private static final double LEAST_PIECEWISE_NANOS = 1e9;
    private static final int PIECES = 16;
    /** A smaller share of a call says too little about the whole. */
    private static final int LEAST_TELLING_SHARE = 8;

    private final SundaEnginePlacement placement;
    private final SundaEngineCall call;
    private final SundaEngineCosts costs;
    /** A bit for each device that has given up on this call. */
    private int blocked;
    private long next;

    SundaEngineRoute(SundaEnginePlacement placement, SundaEngineCall call) {
        this.placement = placement;
        this.call = call;
        this.costs = placement.costs(call.size());
        this.next = call.begin;
    }

    static SundaEngineDevice deviceAt(int place) {
        return place == GPU ? SundaEngineDevice.gpu() : SundaEngineDevice.cpu();
    }

    void run() {
        placement.prepare(CPU, call);
        while (next < call.end) {
            int ready = placement.ready();
            int place = costs.choose(call.size(), ready & ~blocked);
            if (place == JVM) {
                runOnJvm(ready);
            } else {
                runOnDevice(place, ready);
            }
        }
    }

    private void runOnJvm(int ready) {
        long from = next;
        long start = System.nanoTime();
        next = new SundaEngineRelay(placement, call, from, ready).run();
        if (isTelling(from) || from == call.begin) {
            placement.ranOnJvm(call.size(), next - from, System.nanoTime() - start);
        }
    }

    private void runOnDevice(int place, int ready) {
        SundaEngineRounds rounds = new SundaEngineRounds(call, deviceAt(place));
        long from = next;
        long start = System.nanoTime();
        long nanos;
        do {
            next = rounds.run(next, pieceEnd(place));
            nanos = System.nanoTime() - start;
            if (place == CPU && rounds.obstacle == null
                    && costs.recordFootprint(next - from, rounds.footprintBytes, nanos)) {
                placement.warm(GPU, nanos);
                placement.prepare(GPU, call);
            }
        } while (next < call.end && rounds.obstacle == null && placement.ready() == ready);

        if (rounds.obstacle == SundaEngineRefusal.NOT_READY) {
            placement.prepareAgain(place, call);
        } else if (rounds.obstacle != null) {
            blocked |= bit(place);
            costs.recordFailure(place);
            placement.blocked(rounds.obstacle);
        } else if (isTelling(from)) {
            costs.record(place, next - from, nanos);
        }
    }

    private long pieceEnd(int place) {
        boolean piecewise =
                place == CPU && costs.jvmCost() * call.size() >= LEAST_PIECEWISE_NANOS && placement.expectsGpu();
        return piecewise ? next + Math.min(call.end - next, call.size() / PIECES + 1) : call.end;
    }

    private boolean isTelling(long from) {
        return next - from >= Math.max(1, call.size() / LEAST_TELLING_SHARE);
    }
}
