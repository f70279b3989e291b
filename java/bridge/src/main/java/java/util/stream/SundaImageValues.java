package java.util.stream;

import static java.util.stream.SundaImageArena.ARRAY_HEADER_BYTES;

import java.lang.reflect.Array;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/** Copies the primitive fields and elements of one part's objects to the arena, a run of like objects at a time. */
final class SundaImageValues {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** So many objects stay in the first-level cache while their fields are copied. */
    private static final int BATCH = 64;

    private final SundaImageGraph graph;
    private final SundaImagePart part;
    /** Keeps the compiler from dropping loads that only fetch cache lines. */
    private int fetched;

    SundaImageValues(SundaImageGraph graph, SundaImagePart part) {
        this.graph = graph;
        this.part = part;
    }

    /** Reads the class of each object, in a loop so short that the cache misses overlap. The result means nothing. */
    static int touch(Object[] objects, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            Object object = objects[i];
            sum += object != null && object.getClass() == SundaImageValues.class ? 1 : 0;
        }
        return sum;
    }

    void copy(boolean includesFrozen) {
        int count = (part.flags & SundaImagePart.VALUES) == 0 ? 0 : part.count;
        boolean skips = !includesFrozen && (part.flags & SundaImagePart.FROZEN) != 0;
        for (int from = 0; from < count; from += BATCH) {
            copyBatch(from, Math.min(from + BATCH, count), skips);
        }
    }

    private void copyBatch(int from, int to, boolean skipsFrozen) {
        if (!skipsFrozen) {
            fetched += touch(part.objects, from, to);
        }
        for (int first = from, end; first < to; first = end) {
            end = part.endOfRun(first, to);
            if (part.has(first, SundaImagePart.VALUES) && !(skipsFrozen && part.has(first, SundaImagePart.FROZEN))) {
                SundaImageShape shape = graph.shape(part, first);
                if (shape.isArray()) {
                    copyArrays(shape, first, end);
                } else {
                    copyObjects(shape, first, end);
                }
            }
        }
    }

    private void copyObjects(SundaImageShape shape, int from, int to) {
        long address = graph.address + part.offset(from);
        for (Slot slot : shape.primitives) {
            if (shape.id != 0) {
                copyField(slot, part.objects, from, to, address + slot.imageOffset, shape.bytes);
            } else {
                Object owner = slot.base(null);
                long bits = owner == null ? 0 : SundaImageKind.load(slot.size, owner, slot.heapOffset);
                SundaImageKind.store(slot.size, null, address + slot.imageOffset, bits);
            }
        }
    }

    private static void copyField(Slot slot, Object[] objects, int from, int to, long address, int stride) {
        long heapOffset = slot.heapOffset;
        int size = slot.size;
        long at = address;
        for (int i = from; i < to; i++, at += stride) {
            SundaImageKind.store(size, null, at, SundaImageKind.load(size, objects[i], heapOffset));
        }
    }

    private void copyArrays(SundaImageShape shape, int from, int to) {
        Object[] arrays = part.objects;
        long heapBase = shape.heapBase;
        long heapScale = shape.heapScale;
        long at = graph.address + part.offset(from) + ARRAY_HEADER_BYTES;
        for (int i = from; i < to; i++) {
            long bytes = heapScale * Array.getLength(arrays[i]);
            UNSAFE.copyMemory(arrays[i], heapBase, null, at, bytes);
            at += SundaImageArena.arrayBytes(bytes);
        }
    }
}
