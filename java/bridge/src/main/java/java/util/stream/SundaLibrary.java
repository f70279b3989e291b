package java.util.stream;

import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Stand-ins for JDK methods that are native or do not suit a kernel. Kernels inline them; the JVM never runs them.
 *
 * <p>Their array accesses are not checked, and any exit from one goes back to before the call, which the JVM then
 * makes as written. So each must test all that can go wrong before it has an effect.
 */
final class SundaLibrary {
    private static final long INSERTION_MOVES_PER_ELEMENT = 6;

    private SundaLibrary() {
    }

    static double random() {
        return (randomBits() >>> 11) * 0x1.0p-53;
    }

    static double gaussian(Object generator) {
        return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    }

    // Under contention the JDK spreads these over cells, by thread. A kernel keeps trying the base.

    static void accumulate(Object accumulator, long value) {
        LongBinaryOperator function = (LongBinaryOperator) functionOf(accumulator);
        long old;
        do {
            old = baseOf(accumulator);
        } while (!replaceBase(accumulator, old, function.applyAsLong(old, value)));
    }

    static void accumulate(Object accumulator, double value) {
        DoubleBinaryOperator function = (DoubleBinaryOperator) functionOf(accumulator);
        long old;
        do {
            old = baseOf(accumulator);
        } while (!replaceBase(accumulator, old,
                Double.doubleToRawLongBits(function.applyAsDouble(Double.longBitsToDouble(old), value))));
    }

    static void add(Object adder, double value) {
        long old;
        do {
            old = baseOf(adder);
        } while (!replaceBase(adder, old, Double.doubleToRawLongBits(Double.longBitsToDouble(old) + value)));
    }

    static Enum<?> enumValueOf(Class<?> type, String name) {
        for (Enum<?> constant : constantsOf(type)) {
            if (constant.name().equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException();
    }

    // The JDK makes an empty range as a stream of another kind, which escape analysis could not merge with the usual.

    static IntStream range(int from, int to) {
        return StreamSupport.intStream(new Streams.RangeIntSpliterator(from, Math.max(from, to), false), false);
    }

    static IntStream rangeClosed(int from, int to) {
        return StreamSupport.intStream(new Streams.RangeIntSpliterator(from, Math.max(from, to), from <= to), false);
    }

    static LongStream range(long from, long to) {
        return longRange(from, Math.max(from, to), false);
    }

    static LongStream rangeClosed(long from, long to) {
        return longRange(from, Math.max(from, to), from <= to);
    }

    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        boolean isSameClass = haveSameClass(source, target);
        if (!isArray(source) || !isSameClass && !(source instanceof Object[] && target instanceof Object[])) {
            throw new ArrayStoreException();
        }
        if (from < 0 || to < 0 || count < 0 || from > lengthOf(source) - count || to > lengthOf(target) - count) {
            throw new ArrayIndexOutOfBoundsException();
        }
        if (source instanceof Object[] objects && target instanceof Object[] && !isSameClass
                && !isPlainObjectArray(target)) {
            for (int k = 0; k < count; k++) {
                requireStorable(target, objects[from + k]);
            }
        }
        if (source == target && from < to) {
            for (int k = count - 1; k >= 0; k--) {
                copyElement(source, from + k, target, to + k);
            }
        } else {
            copyForwards(source, from, target, to, count);
        }
    }

    /** For the buffers that wrap arrays of bytes. */
    static void copyMemory(Object unsafe, Object source, long from, Object target, long to, long count) {
        arraycopy((byte[]) source, Math.toIntExact(from - firstByteOffset()), (byte[]) target,
                Math.toIntExact(to - firstByteOffset()), Math.toIntExact(count));
    }

    static Object cloneArray(Object source) {
        Object copy = newArrayLike(source, lengthOf(source));
        copyForwards(source, 0, copy, 0, lengthOf(source));
        return copy;
    }

    static Object[] copyOf(Object[] source, int length) {
        return copyOfRange(source, 0, length);
    }

    static Object[] copyOfRange(Object[] source, int from, int to) {
        if (from < 0 || from > source.length || to < from) {
            throw new IllegalArgumentException();
        }
        Object[] copy = (Object[]) newArrayLike(source, to - from);
        copyForwards(source, from, copy, 0, Math.min(source.length, to) - from);
        return copy;
    }

    /** For an array of numbers. */
    static void sort(Object array) {
        if (array == null) {
            throw new NullPointerException();
        }
        sort(array, 0, lengthOf(array));
    }

    static void sort(Object array, int from, int to) {
        if (array == null || from < 0 || from > to || to > lengthOf(array)) {
            throw new IllegalArgumentException();
        }
        // Insertion is the fastest way for few or nearly sorted elements.
        long movesLeft = INSERTION_MOVES_PER_ELEMENT * (to - from);
        for (int next = from + 1; next < to && movesLeft >= 0; next++) {
            for (int k = next; k > from && rank(array, k) < rank(array, k - 1); k--, movesLeft--) {
                swap(array, k, k - 1);
            }
        }
        if (movesLeft < 0) {
            heapSort(array, from, to - from);
        }
    }

    private static boolean replaceBase(Object striped, long old, long value) {
        return value == old || exchangeBase(striped, old, value) == old;
    }

    private static LongStream longRange(long from, long to, boolean isClosed) {
        if (to - from + 1 <= 0) {
            throw new IllegalArgumentException();
        }
        return StreamSupport.longStream(new Streams.RangeLongSpliterator(from, to, isClosed), false);
    }

    private static void heapSort(Object array, int base, int count) {
        for (int root = count / 2, size = count; size > 1;) {
            if (root > 0) {
                root--;
            } else {
                swap(array, base, base + --size);
            }
            for (int parent = root; parent < size / 2;) {
                int child = 2 * parent + 1;
                if (child + 1 < size && rank(array, base + child) < rank(array, base + child + 1)) {
                    child++;
                }
                if (rank(array, base + parent) >= rank(array, base + child)) {
                    break;
                }
                swap(array, base + parent, base + child);
                parent = child;
            }
        }
    }

    /** Orders elements as their boxes' {@code compareTo} does. */
    private static long rank(Object array, int k) {
        if (array instanceof double[] || array instanceof float[]) {
            long bits = Double.doubleToLongBits(array instanceof double[] doubles ? doubles[k] : ((float[]) array)[k]);
            return bits ^ bits >> 63 >>> 1;
        }
        return array instanceof int[] ints ? ints[k] : array instanceof long[] longs ? longs[k]
                : array instanceof char[] chars ? chars[k] : array instanceof short[] shorts ? shorts[k]
                : ((byte[]) array)[k];
    }

    private static void copyForwards(Object source, int from, Object target, int to, int count) {
        for (int k = 0; k < count; k++) {
            copyElement(source, from + k, target, to + k);
        }
    }

    private static void copyElement(Object source, int from, Object target, int to) {
        if (source instanceof byte[] bytes) {
            ((byte[]) target)[to] = bytes[from];
        } else if (source instanceof int[] ints) {
            ((int[]) target)[to] = ints[from];
        } else if (source instanceof long[] longs) {
            ((long[]) target)[to] = longs[from];
        } else if (source instanceof double[] doubles) {
            ((double[]) target)[to] = doubles[from];
        } else if (source instanceof float[] floats) {
            ((float[]) target)[to] = floats[from];
        } else if (source instanceof char[] chars) {
            ((char[]) target)[to] = chars[from];
        } else if (source instanceof short[] shorts) {
            ((short[]) target)[to] = shorts[from];
        } else if (source instanceof boolean[] booleans) {
            ((boolean[]) target)[to] = booleans[from];
        } else {
            ((Object[]) target)[to] = ((Object[]) source)[from];
        }
    }

    private static boolean isArray(Object object) {
        return object instanceof Object[] || object instanceof byte[] || object instanceof int[]
                || object instanceof long[] || object instanceof double[] || object instanceof float[]
                || object instanceof char[] || object instanceof short[] || object instanceof boolean[];
    }

    private static boolean isPlainObjectArray(Object object) {
        return haveSameClass(object, new Object[0]);
    }

    private static native long randomBits();

    private static native Enum<?>[] constantsOf(Class<?> type);

    private static native void requireStorable(Object array, Object value);

    private static native void swap(Object array, int a, int b);

    private static native Object functionOf(Object accumulator);

    private static native long baseOf(Object striped);

    private static native long exchangeBase(Object striped, long expected, long value);

    private static native long firstByteOffset();

    private static native int lengthOf(Object array);

    private static native boolean haveSameClass(Object a, Object b);

    private static native Object newArrayLike(Object array, int length);
}
