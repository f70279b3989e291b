package java.util.stream;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** The private fields of one of the JDK's classes, or of a lambda, by name. */
final class SundaFields {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final ClassValue<SundaFields> CACHE = new ClassValue<>() {
        @Override
        protected SundaFields computeValue(Class<?> type) {
            return new SundaFields(type);
        }
    };

    private final Class<?> type;
    private final Map<String, Slot> slots = new HashMap<>();

    private SundaFields(Class<?> type) {
        this.type = type;
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                slots.put(field.getName(), new Slot(field.getType(), UNSAFE.objectFieldOffset(field)));
            }
        }
    }

    static SundaFields of(Class<?> type) {
        return CACHE.get(type);
    }

    /** Whether the object's own class declares the field. */
    static boolean has(Object holder, String name) {
        return of(holder.getClass()).slots.containsKey(name);
    }

    /** Reads a field that the object's own class declares. */
    @SuppressWarnings("unchecked")
    static <T> T read(Object holder, String name) {
        return (T) of(holder.getClass()).get(holder, name);
    }

    /** Reads a field, and boxes it if it is primitive. */
    Object get(Object holder, String name) {
        Slot slot = slot(name);
        Object checked = type.cast(holder);
        if (slot.type == int.class) {
            return UNSAFE.getInt(checked, slot.offset);
        } else if (slot.type == long.class) {
            return UNSAFE.getLong(checked, slot.offset);
        } else if (slot.type == double.class) {
            return UNSAFE.getDouble(checked, slot.offset);
        }
        return UNSAFE.getReference(checked, offset(name, Object.class));
    }

    /** For {@link Unsafe}. The field must hold values of the given type. */
    long offset(String name, Class<?> expected) {
        Slot slot = slot(name);
        if (!expected.isAssignableFrom(slot.type)) {
            throw unknown(name);
        }
        return slot.offset;
    }

    /** The offsets of the fields whose type is an interface. */
    long[] interfaceOffsets() {
        long[] offsets = new long[slots.size()];
        int count = 0;
        for (Slot slot : slots.values()) {
            if (slot.type.isInterface()) {
                offsets[count++] = slot.offset;
            }
        }
        return Arrays.copyOf(offsets, count);
    }

    private Slot slot(String name) {
        Slot slot = slots.get(name);
        if (slot == null) {
            throw unknown(name);
        }
        return slot;
    }

    private SundaRefusal unknown(String name) {
        return new SundaRefusal("runs on a JDK whose " + type.getName() + " lacks the expected field " + name);
    }

    private record Slot(Class<?> type, long offset) {
    }
}
