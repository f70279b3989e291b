package java.util.stream;

import java.util.Arrays;
import java.util.List;

/** One program's shapes, which it asks native code for as images meet new classes. Thread-safe. */
final class SundaImageLayout {
    /** By kind: what the kernel does to arrays that it reaches through handles. */
    final int[] elementAccess;
    /** Whether the kernel can store new objects into old ones. */
    final boolean publishes;
    /** Of the last image, to size the next one's table of identities. */
    volatile int expectedLookUps;

    private final SundaEngineHandle program;
    /** Id 0 is the statics'. An id that another thread has yet to publish is null. */
    private volatile SundaImageShape[] byId = {};
    /** An open-addressed table on the hash of the class, at most half full. */
    private volatile SundaImageShape[] byClass = new SundaImageShape[1];

    /** @param classes those that the kernel knows by their ids, and may allocate */
    SundaImageLayout(SundaEngineHandle program, int[] elementAccess, boolean publishes, List<Class<?>> classes) {
        this.program = program;
        this.elementAccess = elementAccess;
        this.publishes = publishes;
        publish(describe(program, null));
        for (Class<?> type : classes) {
            shapeOf(type);
        }
    }

    SundaImageShape[] shapesById() {
        return byId;
    }

    SundaImageShape shapeOf(Class<?> type) {
        SundaImageShape[] table = byClass;
        SundaImageShape shape = table[slotOf(table, type)];
        return shape != null ? shape : publish(describe(program, type));
    }

    private synchronized SundaImageShape publish(SundaImageShape shape) {
        SundaImageShape[] shapes = Arrays.copyOf(byId, Math.max(byId.length, shape.id + 1));
        shapes[shape.id] = shape;
        SundaImageShape[] table = new SundaImageShape[4 * Integer.highestOneBit(shapes.length)];
        for (SundaImageShape known : shapes) {
            Class<?> type = known == null ? null : known.get();
            if (type != null) {
                table[slotOf(table, type)] = known;
            }
        }
        byId = shapes;
        byClass = table;
        return shape;
    }

    /** Where the class's shape is, or belongs. */
    private static int slotOf(SundaImageShape[] table, Class<?> type) {
        int mask = table.length - 1;
        int slot = System.identityHashCode(type) & mask;
        while (table[slot] != null && table[slot].get() != type) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static native SundaImageShape describe(SundaEngineHandle program, Class<?> type);
}
