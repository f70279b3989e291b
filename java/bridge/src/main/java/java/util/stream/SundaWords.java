package java.util.stream;

import jdk.internal.misc.Unsafe;

/** Reads the 64-bit words that a kernel wrote to native memory, one after another. */
final class SundaWords {
    /** Turns the references in a kernel's output into objects. */
    interface Handles {
        /** Returns the object for a word that holds a handle; null for null's. */
        Object resolve(long handle);
    }

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Handles handles;
    private long address;

    SundaWords(long address, Handles handles) {
        this.address = address;
        this.handles = handles;
    }

    long nextLong() {
        long word = UNSAFE.getLong(address);
        address += Long.BYTES;
        return word;
    }

    int nextInt() {
        return (int) nextLong();
    }

    boolean nextBoolean() {
        return nextInt() != 0;
    }

    double nextDouble() {
        return Double.longBitsToDouble(nextLong());
    }

    Object nextReference() {
        return handles.resolve(nextLong());
    }
}
