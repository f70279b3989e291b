package java.util.stream;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;

/** How to read and check one value that all items share. It keeps no class alive. */
final class SundaEngineRoot {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final int kind;
    private final int parent;
    private final WeakReference<Object> base;
    private final long offset;
    private final WeakReference<Class<?>> type;
    private final boolean isArray;
    private final int sameAs;

    /**
     * Starts from an earlier root, or else from {@code base}, or else from the job.
     *
     * @param parent the earlier root, or -1
     * @param base a constant, the class of a static field, or null
     * @param offset of the field to read there, or -1 to take that object itself
     * @param type the exact class that a reference must have; null if it must be null
     * @param sameAs the earlier root that an array must be; -1 if it must be none of them
     */
    SundaEngineRoot(int kind, int parent, Object base, long offset, Class<?> type, int sameAs) {
        this.kind = kind;
        this.parent = parent;
        this.base = base == null ? null : new WeakReference<>(base);
        this.offset = offset;
        this.type = type == null ? null : new WeakReference<>(type);
        this.isArray = type != null && type.isArray();
        this.sameAs = sameAs;
    }

    /** Sets root {@code index}, given those before it, and returns whether its checks hold. */
    boolean bind(SundaJob job, SundaEngineRoots roots, int index) {
        Object holder = parent >= 0 ? roots.objects[parent] : base != null ? base.get() : job;
        if (holder == null) {
            return false;
        }
        if (kind != SundaImageKind.REFERENCE) {
            roots.values[index] = SundaImageKind.loadExtended(kind, holder, offset);
            return true;
        }
        Object object = offset < 0 ? holder : UNSAFE.getReference(holder, offset);
        if (object == null || type == null) {
            return object == null && type == null;
        }
        if (object.getClass() != type.get()) {
            return false;
        }
        roots.objects[index] = object;
        if (!isArray) {
            return true;
        }
        roots.values[index] = Array.getLength(object);
        return sameAs >= 0 ? roots.objects[sameAs] == object : isFirst(roots.objects, index);
    }

    private static boolean isFirst(Object[] objects, int index) {
        for (int i = 0; i < index; i++) {
            if (objects[i] == objects[index]) {
                return false;
            }
        }
        return true;
    }
}
