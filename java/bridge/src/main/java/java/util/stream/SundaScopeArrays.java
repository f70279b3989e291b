package java.util.stream;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** The large primitive arrays that some objects lead to, numbered. */
final class SundaScopeArrays {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Integer NOT_KEPT = -1;
    private static final ClassValue<long[]> REFERENCE_OFFSETS = new ClassValue<>() {
        @Override
        protected long[] computeValue(Class<?> type) {
            try {
                return isFollowed(type) ? referenceOffsets(type) : new long[0];
            } catch (LinkageError e) {
                return new long[0];  // A field's type is absent, so the arrays move with each stream.
            }
        }
    };

    final Object[] arrays;

    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final List<Object> found = new ArrayList<>();
    private final List<Object> unvisited = new ArrayList<>();

    SundaScopeArrays(Object[] objects) {
        add(objects);
        while (!unvisited.isEmpty()) {
            visit(unvisited.remove(unvisited.size() - 1));
        }
        arrays = found.toArray();
    }

    /** Returns -1 for an array that is not kept. */
    int numberOf(Object array) {
        return numbers.getOrDefault(array, NOT_KEPT);
    }

    /** The kind and the length of each array. */
    int[] describe() {
        int[] words = new int[2 * arrays.length];
        for (int i = 0; i < arrays.length; i++) {
            words[2 * i] = SundaImageKind.of(arrays[i].getClass().getComponentType());
            words[2 * i + 1] = Array.getLength(arrays[i]);
        }
        return words;
    }

    private void visit(Object object) {
        if (object instanceof Object[] elements) {
            for (Object element : elements) {
                add(element);
            }
        } else {
            for (long offset : REFERENCE_OFFSETS.get(object.getClass())) {
                add(UNSAFE.getReference(object, offset));
            }
        }
    }

    private void add(Object object) {
        if (object == null || numbers.putIfAbsent(object, NOT_KEPT) != null) {
            return;
        }
        Class<?> element = object.getClass().getComponentType();
        if (element == null || !element.isPrimitive()) {
            unvisited.add(object);
        } else if (isLarge(object, SundaImageKind.of(element))) {
            numbers.put(object, found.size());
            found.add(object);
        }
    }

    private static boolean isLarge(Object array, int kind) {
        return (long) Array.getLength(array) * SundaImageKind.size(kind) > SundaImageTarget.SMALL_BYTES;
    }

    /** Of the JDK's classes only the collections are, as the others lead to data that is not the user's. */
    private static boolean isFollowed(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader != null && loader != ClassLoader.getPlatformClassLoader()) {
            return true;
        }
        return "java.util".equals(type.getPackageName()) && (isCollection(type) || isCollection(type.getNestHost()));
    }

    private static boolean isCollection(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    private static long[] referenceOffsets(Class<?> type) {
        long[] offsets = type.getSuperclass() == null ? new long[0] : REFERENCE_OFFSETS.get(type.getSuperclass());
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                offsets = Arrays.copyOf(offsets, offsets.length + 1);
                offsets[offsets.length - 1] = UNSAFE.objectFieldOffset(field);
            }
        }
        return offsets;
    }
}
