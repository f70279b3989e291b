package java.util.stream;

import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReference;
import jdk.internal.misc.Unsafe;

/**
 * Room for a value from each of some items, of which a filter lets only some through. The last one for primitives is
 * kept, as zeroing a new one takes a thread longer than a GPU takes to fill it.
 */
final class SundaSieve {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long MARKS = SundaImageKind.arrayBase(boolean[].class);
    /** The elements that one task compacts: enough to pay for the task. */
    private static final int BLOCK = 1 << 15;
    /** Marks are tested so many at a time. */
    private static final int RUN = Long.BYTES;
    private static final AtomicReference<SoftReference<SundaSieve>> SPARE = new AtomicReference<>();

    final Object values;
    /** All false, between uses. */
    final boolean[] stored;
    private final StreamShape shape;

    private SundaSieve(StreamShape shape, int room) {
        this.shape = shape;
        values = SundaArrays.allocate(shape, room);
        stored = new boolean[room];
    }

    static SundaSieve lease(StreamShape shape, int count) {
        SoftReference<SundaSieve> kept = shape == StreamShape.REFERENCE ? null : SPARE.getAndSet(null);
        SundaSieve spare = kept == null ? null : kept.get();
        return spare != null && spare.shape == shape && spare.stored.length >= count ? spare
                : new SundaSieve(shape, count + RUN - 1 & -RUN);
    }

    /** Ends the lease, and returns those of the first values that were stored, in order. */
    Object drain(int count) {
        int blocks = (count + BLOCK - 1) / BLOCK;
        int[] starts = new int[blocks + 1];
        new SundaRangeTask(0, blocks) {
            @Override
            void run(long from, long to) {
                for (int block = (int) from; block < to; block++) {
                    starts[block + 1] = pack(block * BLOCK, Math.min((block + 1) * BLOCK, count));
                }
            }
        }.invokeAll();
        for (int block = 0; block < blocks; block++) {
            starts[block + 1] += starts[block];
        }
        Object result = SundaArrays.allocate(shape, starts[blocks]);
        new SundaRangeTask(0, blocks) {
            @Override
            void run(long from, long to) {
                for (int block = (int) from; block < to; block++) {
                    System.arraycopy(values, block * BLOCK, result, starts[block], starts[block + 1] - starts[block]);
                }
            }
        }.invokeAll();
        if (shape != StreamShape.REFERENCE) {
            SPARE.set(new SoftReference<>(this));
        }
        return result;
    }

    /** Moves the stored values of [begin, end) to its front, clears their marks, and returns their number. */
    private int pack(int begin, int end) {
        int next = begin;
        for (int at = begin; at < end; at += RUN) {
            if (UNSAFE.getLongUnaligned(stored, MARKS + at) != 0) {
                next = packRun(at, next);
                UNSAFE.putLongUnaligned(stored, MARKS + at, 0);
            }
        }
        return next - begin;
    }

    /** Every element is copied, as a branch on the mark would often be mispredicted. */
    private int packRun(int from, int to) {
        int next = to;
        for (int i = from; i < from + RUN; i++) {
            if (values instanceof int[] ints) {
                ints[next] = ints[i];
            } else if (values instanceof long[] longs) {
                longs[next] = longs[i];
            } else if (values instanceof double[] doubles) {
                doubles[next] = doubles[i];
            } else {
                ((Object[]) values)[next] = ((Object[]) values)[i];
            }
            next += stored[i] ? 1 : 0;
        }
        return next;
    }
}
