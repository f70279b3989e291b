package java.util.stream;

import jdk.internal.misc.Unsafe;

/** A block of native memory that grows. Big tables live here, so that they take nothing from the user's heap. */
final class SundaImageMemory {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long LEAST_BYTES = 4096;

    /** It changes when the block grows. */
    long address;
    long capacity;

    /** Keeps the contents. Throws OutOfMemoryError. */
    void ensure(long bytes) {
        if (bytes > capacity) {
            long larger = Math.max(Math.max(bytes, LEAST_BYTES), capacity + capacity / 2);
            address = UNSAFE.reallocateMemory(address, larger);
            capacity = larger;
        }
    }

    void free() {
        UNSAFE.freeMemory(address);
        address = 0;
        capacity = 0;
    }
}
