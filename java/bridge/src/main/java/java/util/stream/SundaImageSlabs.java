package java.util.stream;

import java.util.concurrent.atomic.AtomicLong;
import jdk.internal.misc.Unsafe;

/** Native memory that many threads take pieces of, and that is given back all at once. */
final class SundaImageSlabs {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long LEAST_BYTES = 1 << 14;
    private static final long ALIGNMENT = 16;

    private volatile Slab latest = new Slab(null, 0);

    @SuppressWarnings("serial")
    private static final class Slab extends AtomicLong {
        final long bytes;
        Slab earlier;
        long address;

        Slab(Slab earlier, long bytes) {
            this.earlier = earlier;
            this.bytes = bytes;
        }
    }

    /** The piece holds anything. Throws OutOfMemoryError. */
    long take(long bytes) {
        long aligned = bytes + ALIGNMENT - 1 & -ALIGNMENT;
        while (true) {
            Slab slab = latest;
            long offset = slab.getAndAdd(aligned);
            if (offset + aligned <= slab.bytes) {
                return slab.address + offset;
            }
            supersede(slab, aligned);
        }
    }

    /** Takes back all pieces. It keeps the largest slab, as fresh pages cost more than filling them. */
    void clear() {
        Slab kept = latest;
        for (; kept.earlier != null; kept.earlier = kept.earlier.earlier) {
            UNSAFE.freeMemory(kept.earlier.address);
        }
        kept.set(0);
    }

    /** Takes back all pieces, and then takes one. */
    long takeOnly(long bytes) {
        if (bytes + ALIGNMENT > latest.bytes) {
            free();
        }
        clear();
        return take(bytes);
    }

    void free() {
        latest = new Slab(latest, 0);
        clear();
    }

    long capacity() {
        long bytes = 0;
        for (Slab slab = latest; slab != null; slab = slab.earlier) {
            bytes += slab.bytes;
        }
        return bytes;
    }

    private synchronized void supersede(Slab full, long bytes) {
        if (latest == full) {
            Slab slab = new Slab(full, Math.max(Math.max(bytes + bytes / 8, LEAST_BYTES), 2 * full.bytes));
            slab.address = UNSAFE.allocateMemory(slab.bytes);
            latest = slab;
            preferHugePages(slab.address, slab.bytes);
        }
    }

    private static native void preferHugePages(long address, long bytes);
}
