package java.util.stream;

import java.util.ArrayList;
import java.util.List;

/** Merges a job's lanes as threads hand them in: at once, or, if their order matters, when asked to settle. */
final class SundaPartials {
    private static final int DIGIT_BITS = 8;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final SundaLane total;
    private final List<SundaLane> waiting = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private volatile long horizon = Long.MAX_VALUE;

    /** A lane that covers all the items in [begin, end). */
    private record Run(SundaLane lane, long begin, long end) {
        Run followedBy(Run later) {
            lane.merge(later.lane);
            return new Run(lane, begin, later.end);
        }
    }

    SundaPartials(SundaLane prototype) {
        total = prototype.fresh();
    }

    /** See {@link SundaLane#horizon}. */
    long horizon() {
        return horizon;
    }

    /** Takes a lane that covers adjacent items up to the key. */
    synchronized void add(SundaLane lane, long key) {
        if (total.isOrdered()) {
            lane.index = key;
            waiting.add(lane);
        } else {
            total.merge(lane);
            horizon = total.horizon();
        }
    }

    /** Takes a lane that covers all of [begin, end). It merges with its neighbours at once, as values may be large. */
    void addRun(SundaLane lane, long begin, long end) {
        if (!total.isOrdered()) {
            add(lane, end - 1);
            return;
        }
        Run run = new Run(lane, begin, end);
        for (Run other = takeNeighbourOrKeep(run); other != null; other = takeNeighbourOrKeep(run)) {
            run = other.end == run.begin ? other.followedBy(run) : run.followedBy(other);
        }
    }

    private synchronized Run takeNeighbourOrKeep(Run run) {
        for (int i = 0; i < runs.size(); i++) {
            if (runs.get(i).end == run.begin || runs.get(i).begin == run.end) {
                return runs.remove(i);
            }
        }
        runs.add(run);
        return null;
    }

    /** Takes a kernel's partials. */
    void add(SundaWords words, int count, boolean ordered) {
        if (ordered && total.isOrdered()) {
            addEach(words, count);
            return;
        }
        SundaLane sum = total.fresh();
        SundaLane partial = total.fresh();
        for (int i = 0; i < count; i++) {
            words.nextLong();
            partial.load(words);
            sum.merge(partial);
        }
        add(sum, 0);
    }

    private synchronized void addEach(SundaWords words, int count) {
        for (int i = 0; i < count; i++) {
            SundaLane partial = total.fresh();
            partial.index = words.nextLong();
            partial.load(words);
            waiting.add(partial);
        }
    }

    /** Merges the lanes that wait, and returns the total so far. */
    synchronized SundaLane settle() {
        for (Run run : runs) {
            add(run.lane, run.end - 1);
        }
        runs.clear();
        if (!waiting.isEmpty()) {
            SundaLane[] lanes = sortedByKey(waiting.toArray(new SundaLane[0]));
            waiting.clear();
            for (SundaLane lane : lanes) {
                total.merge(lane);
            }
        }
        return total;
    }

    /** A radix sort: comparing a GPU's 100,000 keys would take longer than the kernel that made them. */
    private static SundaLane[] sortedByKey(SundaLane[] lanes) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (SundaLane lane : lanes) {
            least = Math.min(least, lane.index);
            greatest = Math.max(greatest, lane.index);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        SundaLane[] sorted = lanes;
        for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
            sorted = sortedByDigit(sorted, least, shift);
        }
        return sorted;
    }

    private static SundaLane[] sortedByDigit(SundaLane[] lanes, long least, int shift) {
        int[] starts = new int[DIGITS + 1];
        for (SundaLane lane : lanes) {
            starts[digit(lane.index - least, shift) + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        SundaLane[] sorted = new SundaLane[lanes.length];
        for (SundaLane lane : lanes) {
            sorted[starts[digit(lane.index - least, shift)]++] = lane;
        }
        return sorted;
    }

    private static int digit(long key, int shift) {
        return (int) (key >>> shift) & (DIGITS - 1);
    }
}
