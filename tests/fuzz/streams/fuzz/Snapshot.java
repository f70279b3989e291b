package fuzz;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** What some objects reach, but not through transient fields, as a value for each path. It shows identity too. */
final class Snapshot {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>(isJdk(type.getSuperclass()) ? List.of() : get(type.getSuperclass()));
            for (Field field : type.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
            return fields;
        }
    };

    final Map<String, Object> values = new LinkedHashMap<>();
    private final Map<Object, String> paths = new IdentityHashMap<>();

    Snapshot add(String path, Object object) throws IllegalAccessException {
        if (object == null || object instanceof String || object instanceof Enum<?> || isCachedBox(object)) {
            values.put(path, object == null ? "null" : object);
        } else if (object.getClass().isHidden()) {
            values.put(path, "a lambda");
        } else if (paths.putIfAbsent(object, path) != null) {
            values.put(path, "the same as " + paths.get(object));
        } else {
            values.put(path, object.getClass().getName());
            addContents(path, object);
        }
        return this;
    }

    private void addContents(String path, Object object) throws IllegalAccessException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            values.put(path + ".length", Array.getLength(object));
            for (int k = 0; k < Array.getLength(object); k++) {
                add(path + "[" + k + "]", type.getComponentType(), Array.get(object, k));
            }
        } else if (object instanceof Collection<?> collection) {
            addContents(path, collection.toArray());
        } else if (object instanceof Map<?, ?> map) {
            values.put(path + ".entries", new TreeMap<>(map).toString());
        } else if (object instanceof AtomicLongArray longs) {
            addContents(path, IntStream.range(0, longs.length()).mapToLong(longs::get).toArray());
        } else if (object instanceof AtomicReference<?> reference) {
            add(path + ".get()", reference.get());
        } else if (object instanceof Optional<?> optional) {
            add(path + ".get()", optional.orElse(null));
        } else if (isJdk(type)) {
            values.put(path + ".toString()", type == Object.class ? "" : object.toString());
        } else {
            for (Field field : FIELDS.get(type)) {
                add(path + "." + field.getName(), field.getType(), field.get(object));
            }
        }
    }

    private void add(String path, Class<?> type, Object value) throws IllegalAccessException {
        if (type.isPrimitive()) {
            values.put(path, value);
        } else {
            add(path, value);
        }
    }

    private static boolean isCachedBox(Object object) {
        return object instanceof Boolean truth && Boolean.valueOf(truth.booleanValue()) == object
                || object instanceof Character letter && Character.valueOf(letter.charValue()) == object
                || object instanceof Number number && (Byte.valueOf(number.byteValue()) == object
                        || Short.valueOf(number.shortValue()) == object || Integer.valueOf(number.intValue()) == object
                        || Long.valueOf(number.longValue()) == object);
    }

    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null;
    }
}
