package java.util.stream;

import jdk.internal.misc.Unsafe;

/** The types of fields and elements, numbered as native code does, and access to locations of any of them. */
final class SundaImageKind {
    static final int VOID = 0;
    static final int BOOLEAN = 1;
    static final int BYTE = 2;
    static final int CHAR = 3;
    static final int SHORT = 4;
    static final int INT = 5;
    static final int LONG = 6;
    static final int FLOAT = 7;
    static final int DOUBLE = 8;
    static final int REFERENCE = 9;
    static final int COUNT = 10;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int[] SIZES = {0, 1, 1, 2, 2, 4, 8, 4, 8, 4};

    private SundaImageKind() {
    }

    static int of(Class<?> primitive) {
        return "VZBCSIJFD".indexOf(primitive.descriptorString());
    }

    /** In the image, where a reference is a handle. */
    static int size(int kind) {
        return SIZES[kind];
    }

    /** Loads from the heap or, with a null base, from native memory. The result is sign-extended. */
    static long load(int size, Object base, long offset) {
        return switch (size) {
            case 4 -> UNSAFE.getInt(base, offset);
            case 8 -> UNSAFE.getLong(base, offset);
            case 2 -> UNSAFE.getShort(base, offset);
            default -> UNSAFE.getByte(base, offset);
        };
    }

    /** Loads a primitive in the form that a kernel takes it. */
    static long loadExtended(int kind, Object base, long offset) {
        long bits = load(size(kind), base, offset);
        return kind == CHAR ? (char) bits : kind == FLOAT ? Integer.toUnsignedLong((int) bits) : bits;
    }

    static void store(int size, Object base, long offset, long bits) {
        switch (size) {
            case 4 -> UNSAFE.putInt(base, offset, (int) bits);
            case 8 -> UNSAFE.putLong(base, offset, bits);
            case 2 -> UNSAFE.putShort(base, offset, (short) bits);
            default -> UNSAFE.putByte(base, offset, (byte) bits);
        }
    }

    static boolean compareAndSet(int size, Object base, long offset, long expected, long bits) {
        return switch (size) {
            case 4 -> UNSAFE.compareAndSetInt(base, offset, (int) expected, (int) bits);
            case 8 -> UNSAFE.compareAndSetLong(base, offset, expected, bits);
            case 2 -> UNSAFE.compareAndSetShort(base, offset, (short) expected, (short) bits);
            default -> UNSAFE.compareAndSetByte(base, offset, (byte) expected, (byte) bits);
        };
    }

    /** The offset of element 0. The method's result is an int before JDK 25 and a long since, so no call links. */
    static long arrayBase(Class<?> arrayClass) {
        try {
            return ((Number) Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, arrayClass))
                    .longValue();
        } catch (ReflectiveOperationException e) {
            throw SundaEngineRefusal.of(e);
        }
    }
}
