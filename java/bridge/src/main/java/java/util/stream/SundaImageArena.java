package java.util.stream;

import jdk.internal.misc.Unsafe;

/** The format of an arena, as {@code native/device_code/abi.h} defines it. */
final class SundaImageArena {
    static final int HANDLE_BYTES = 8;
    static final int NULL_BYTES = 1024;
    static final int ARRAY_HEADER_BYTES = 24;
    /** Stands for a reference that the kernel never reads. Whatever it stores there differs from this. */
    static final int UNREAD = 1;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int OBSERVED = 2;
    private static final int LENGTH = 4;
    private static final int DATA = 8;
    private static final int DIRTY = 16;

    private SundaImageArena() {
    }

    static long offsetOf(int handle) {
        return (long) handle * HANDLE_BYTES;
    }

    /** Of an array with so many bytes of elements in the arena. */
    static long arrayBytes(long elementBytes) {
        return ARRAY_HEADER_BYTES + (elementBytes + HANDLE_BYTES - 1 & -HANDLE_BYTES);
    }

    /** Like the methods that follow, takes the address of the object. */
    static void writeObjectHeader(long object, int classId) {
        UNSAFE.putChar(object, (char) classId);
        UNSAFE.putChar(object + OBSERVED, (char) 0);
    }

    /** @param data the offset in the arena of element 0 */
    static void writeArrayHeader(long array, int classId, int length, long data) {
        writeObjectHeader(array, classId);
        UNSAFE.putInt(array + LENGTH, length);
        UNSAFE.putLong(array + DATA, data);
        UNSAFE.putLong(array + DIRTY, 0);
    }

    static boolean isObserved(long object) {
        return UNSAFE.getByte(object + OBSERVED) != 0;
    }

    static int length(long array) {
        return UNSAFE.getInt(array + LENGTH);
    }

    static long data(long array) {
        return UNSAFE.getLong(array + DATA);
    }
}
