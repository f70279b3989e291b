package java.util.stream;

import static java.util.stream.SundaImageArena.offsetOf;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/**
 * The arena that a kernel left. It turns handles into objects, and builds those from the pool when they are first
 * asked for. So garbage, whose references may be stale, is never followed.
 */
final class SundaImageResult {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int FIRST_ROOM = 16;
    private static final int CHUNK_SIZE = 256;

    final long address;

    private final SundaImageGraph graph;
    private final SundaImageShape[] shapes;
    /** In chunks. Once one is built, its header in the pool is the complement of its number, as no real one is. */
    private final SundaImageDirectory<Object[]> survivors;
    /** The one that this view fills. */
    private Object[] chunk;
    private int nextNumber;
    /** Pairs of a survivor's handle and class id, for those whose references are yet to be set. */
    private int[] unlinked = new int[2 * FIRST_ROOM];
    private int unlinkedWords;

    SundaImageResult(SundaImageGraph graph, long address) {
        this(graph, address, new SundaImageDirectory<>());
    }

    private SundaImageResult(SundaImageGraph graph, long address, SundaImageDirectory<Object[]> survivors) {
        this.survivors = survivors;
        this.graph = graph;
        this.address = address;
        this.shapes = graph.layout.shapesById();
    }

    /** Returns a view of the same result, for another thread. */
    SundaImageResult fork() {
        return new SundaImageResult(graph, address, survivors);
    }

    /** Many threads may ask for the image's objects at once, but only one for those of the pool. */
    Object objectAt(int handle) {
        if (isOld(handle)) {
            return oldObject(handle);
        }
        Object object = survivor(handle);
        while (unlinkedWords > 0) {
            unlinkedWords -= 2;
            link(unlinked[unlinkedWords], shapes[unlinked[unlinkedWords + 1]]);
        }
        UNSAFE.storeFence();  // As at the end of a constructor that sets final fields.
        return object;
    }

    Object objectAtSynchronized(int handle) {
        if (isOld(handle)) {
            return oldObject(handle);
        }
        synchronized (this) {
            return objectAt(handle);
        }
    }

    private boolean isOld(int handle) {
        return offsetOf(handle) < graph.bytes;
    }

    private Object oldObject(int handle) {
        return handle == 0 ? null : graph.objectAt(offsetOf(handle));
    }

    private Object survivor(int handle) {
        long at = address + offsetOf(handle);
        int header = UNSAFE.getIntAcquire(null, at);
        if (header < 0) {
            return built(~header);
        }
        SundaImageShape shape = shapes[(char) header];
        Object object = shape.isArray() ? newArray(at, shape) : newObject(at, shape);
        if (nextNumber % CHUNK_SIZE == 0) {
            chunk = new Object[CHUNK_SIZE];
            nextNumber = survivors.add(chunk) * CHUNK_SIZE;
        }
        chunk[nextNumber % CHUNK_SIZE] = object;
        int found = UNSAFE.compareAndExchangeInt(null, at, header, ~nextNumber++);
        if (found != header) {
            return built(~found);
        }
        if (shape.element == SundaImageKind.REFERENCE || shape.references.length > 0) {
            linkLater(handle, shape);
        }
        return object;
    }

    private Object built(int number) {
        return survivors.get(number / CHUNK_SIZE)[number % CHUNK_SIZE];
    }

    private Object newArray(long at, SundaImageShape shape) {
        int length = SundaImageArena.length(at);
        Object array = Array.newInstance(shape.get().getComponentType(), length);
        if (shape.element != SundaImageKind.REFERENCE) {
            UNSAFE.copyMemory(null, address + SundaImageArena.data(at), array, shape.heapBase,
                    (long) length * shape.heapScale);
        }
        return array;
    }

    private static Object newObject(long at, SundaImageShape shape) {
        Object object;
        try {
            object = UNSAFE.allocateInstance(shape.get());
        } catch (InstantiationException e) {
            throw new InternalError("a kernel allocated an abstract class", e);
        }
        for (Slot slot : shape.primitives) {
            long bits = SundaImageKind.load(slot.size, null, at + slot.imageOffset);
            SundaImageKind.store(slot.size, object, slot.heapOffset, bits);
        }
        return object;
    }

    private void linkLater(int handle, SundaImageShape shape) {
        if (unlinkedWords == unlinked.length) {
            unlinked = Arrays.copyOf(unlinked, 2 * unlinkedWords);
        }
        unlinked[unlinkedWords++] = handle;
        unlinked[unlinkedWords++] = shape.id;
    }

    private void link(int handle, SundaImageShape shape) {
        long at = address + offsetOf(handle);
        Object object = survivor(handle);
        if (object instanceof Object[] array) {
            long data = address + SundaImageArena.data(at);
            for (int i = 0; i < array.length; i++) {
                array[i] = referent(data + (long) Integer.BYTES * i);
            }
        }
        for (Slot slot : shape.references) {
            UNSAFE.putReference(object, slot.heapOffset, referent(at + slot.imageOffset));
        }
    }

    private Object referent(long at) {
        int handle = UNSAFE.getInt(at);
        return isOld(handle) ? oldObject(handle) : survivor(handle);
    }
}
