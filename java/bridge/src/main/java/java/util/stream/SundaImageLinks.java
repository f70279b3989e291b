package java.util.stream;

import jdk.internal.misc.Unsafe;

/**
 * The references that were followed to build an image. While they are all as they were, the image has the right
 * objects in the right places, and checking that needs no look-ups and can be shared among threads.
 */
final class SundaImageLinks {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** A link is the numbers of its holder and its target, and the offset in the holder. Null is number 0. */
    private static final int BYTES = 16;

    long count;

    private final SundaImageMemory memory;

    SundaImageLinks(SundaImageMemory memory) {
        this.memory = memory;
    }

    void add(int holder, long heapOffset, int target) {
        memory.ensure((count + 1) * BYTES);
        long at = memory.address + count++ * BYTES;
        UNSAFE.putInt(at, holder);
        UNSAFE.putInt(at + Integer.BYTES, target);
        UNSAFE.putLong(at + Long.BYTES, heapOffset);
    }

    /** Whether the links in [from, to) are unchanged. */
    boolean hold(SundaImageObjects objects, long from, long to) {
        for (long at = memory.address + from * BYTES, end = memory.address + to * BYTES; at < end; at += BYTES) {
            Object now = UNSAFE.getReference(objects.object(UNSAFE.getInt(at)), UNSAFE.getLong(at + Long.BYTES));
            if (now != objects.object(UNSAFE.getInt(at + Integer.BYTES))) {
                return false;
            }
        }
        return true;
    }
}
