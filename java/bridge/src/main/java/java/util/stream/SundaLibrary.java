package java.util.stream;

/**
 * Stand-ins for native JDK methods. Kernels inline them; the JVM never runs them.
 *
 * <p>Their array accesses are not checked, and any exit from one goes back to before the call, which the JVM then
 * makes as written. So each must test all that can go wrong before it has an effect.
 */
final class SundaLibrary {
    private SundaLibrary() {
    }

    static double random() {
        return (randomBits() >>> 11) * 0x1.0p-53;
    }

    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        // Between other classes of arrays, each element would need a check of its own.
        boolean fits = haveSameClass(source, target) || source instanceof Object[] && isPlainObjectArray(target);
        if (!fits || !isArray(source)) {
            throw new ArrayStoreException();
        }
        if (from < 0 || to < 0 || count < 0 || from > lengthOf(source) - count || to > lengthOf(target) - count) {
            throw new ArrayIndexOutOfBoundsException();
        }
        if (source == target && from < to) {
            for (int k = count - 1; k >= 0; k--) {
                copyElement(source, from + k, target, to + k);
            }
        } else {
            copyForwards(source, from, target, to, count);
        }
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

    private static native int lengthOf(Object array);

    private static native boolean haveSameClass(Object a, Object b);

    private static native Object newArrayLike(Object array, int length);
}
