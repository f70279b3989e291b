package java.util.stream;

import static java.util.stream.SundaImageKind.INT;
import static java.util.stream.SundaImageKind.LONG;
import static java.util.stream.SundaImageKind.REFERENCE;

import java.lang.reflect.Array;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/** Commits what a kernel did to its copies of atomic locations, without losing another thread's updates. */
final class SundaImageAtomics {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final SundaImageGraph graph;
    private final SundaImageResult result;

    SundaImageAtomics(SundaImageGraph graph, SundaImageResult result) {
        this.graph = graph;
        this.result = result;
    }

    /**
     * Checks that the locations whose values the kernel used still hold what was sent, and makes its changes to them,
     * all as one step. Returns false, having written nothing, if one does not, or if that step cannot be had.
     */
    boolean validate() {
        Cursor changed = null;
        boolean changedSeveral = false;
        for (Cursor cursor = new Cursor(true); cursor.advance(); ) {
            if (!cursor.holdsWhatWasSent()) {
                return false;
            }
            if (cursor.before() != cursor.after()) {
                cursor.buildNewValue();
                changedSeveral |= changed != null;
                changed = changedSeveral ? changed : cursor.copy();
            }
        }
        if (changedSeveral) {
            return runAlone(new Cursor(true), new Cursor(true));
        }
        return changed == null || changed.compareAndSet();
    }

    /** For native code, while all other threads are suspended. It allocates nothing. */
    private boolean replaceAll(Cursor checking, Cursor storing) {
        while (checking.advance()) {
            if (!checking.holdsWhatWasSent()) {
                return false;
            }
        }
        while (storing.advance()) {
            if (storing.before() != storing.after()) {
                storing.store();
            }
        }
        return true;
    }

    private native boolean runAlone(Cursor checking, Cursor storing);

    /** Adds the deltas and, unless {@link #validate} has dealt with them, makes the volatile stores. */
    void commit(boolean validated) {
        if (!graph.has(SundaImagePart.ATOMIC)) {
            return;
        }
        UNSAFE.fullFence();  // Whoever sees a counter change sees the plain writes before it.
        for (Cursor cursor = new Cursor(false); cursor.advance(); ) {
            if (cursor.before() != cursor.after()) {
                cursor.add();
            }
        }
        for (Cursor cursor = new Cursor(true); !validated && cursor.advance(); ) {
            if (cursor.before() != cursor.after()) {
                cursor.store();
            }
        }
        UNSAFE.fullFence();
    }

    /** Walks the atomic locations of the objects that were observed, or of those that were not. */
    private final class Cursor {
        private final boolean observed;
        private int partIndex;
        private SundaImagePart part = graph.parts[0];
        private int index = -1;
        private SundaImageShape shape;
        private int next;
        private int end;

        private int kind;
        private Object base;
        private long heapOffset;
        private long at;

        Cursor(boolean observed) {
            this.observed = observed;
        }

        /** Keeps the location only. */
        Cursor copy() {
            Cursor copy = new Cursor(observed);
            copy.moveTo(kind, base, heapOffset, at);
            return copy;
        }

        boolean advance() {
            do {
                if (next == end && !nextObject()) {
                    return false;
                }
                Object object = part.objects[index];
                if (shape.isArray()) {
                    moveTo(shape.element, object, shape.heapBase + (long) next * shape.heapScale,
                            graph.data(part, index, shape.element) + (long) next * SundaImageKind.size(shape.element));
                } else {
                    Slot slot = shape.atomics[next];
                    moveTo(slot.kind, slot.base(object), slot.heapOffset, part.offset(index) + slot.imageOffset);
                }
                next++;
            } while (base == null);
            return true;
        }

        long before() {
            return SundaImageKind.load(size(), null, graph.address + at);
        }

        long after() {
            return SundaImageKind.load(size(), null, result.address + at);
        }

        boolean holdsWhatWasSent() {
            UNSAFE.loadFence();
            return kind == REFERENCE ? UNSAFE.getReference(base, heapOffset) == result.objectAt((int) before())
                    : SundaImageKind.load(size(), base, heapOffset) == before();
        }

        void buildNewValue() {
            if (kind == REFERENCE) {
                result.objectAt((int) after());
            }
        }

        boolean compareAndSet() {
            if (kind == REFERENCE) {
                return UNSAFE.compareAndSetReference(
                        base, heapOffset, result.objectAt((int) before()), result.objectAt((int) after()));
            }
            return SundaImageKind.compareAndSet(size(), base, heapOffset, before(), after());
        }

        /** Only ints and longs have additions. Another kind is here because it shares its access with an atomic. */
        void add() {
            switch (kind) {
                case INT -> UNSAFE.getAndAddInt(base, heapOffset, (int) (after() - before()));
                case LONG -> UNSAFE.getAndAddLong(base, heapOffset, after() - before());
                default -> store();
            }
        }

        void store() {
            if (kind == REFERENCE) {
                UNSAFE.putReference(base, heapOffset, result.objectAt((int) after()));
            } else {
                SundaImageKind.store(size(), base, heapOffset, after());
            }
        }

        private boolean nextObject() {
            do {
                for (index++; index >= part.count || (part.flags & SundaImagePart.ATOMIC) == 0; index = 0) {
                    if (++partIndex == graph.parts.length) {
                        return false;
                    }
                    part = graph.parts[partIndex];
                }
            } while (!part.has(index, SundaImagePart.ATOMIC)
                    || SundaImageArena.isObserved(result.address + part.offset(index)) != observed);
            shape = graph.shape(part, index);
            next = 0;
            end = shape.isArray() ? Array.getLength(part.objects[index]) : shape.atomics.length;
            return true;
        }

        private void moveTo(int newKind, Object newBase, long newHeapOffset, long newAt) {
            kind = newKind;
            base = newBase;
            heapOffset = newHeapOffset;
            at = newAt;
        }

        private int size() {
            return SundaImageKind.size(kind);
        }
    }
}
