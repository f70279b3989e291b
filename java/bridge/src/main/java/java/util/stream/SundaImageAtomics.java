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
    private final SundaEngineProgram.Atomics plan;

    // What prepare has found.
    private long locations;
    private long changes;
    private Cursor firstChange;

    private boolean areObservedCommitted;
    private boolean areAllCommitted;

    SundaImageAtomics(SundaImageGraph graph, SundaImageResult result, SundaEngineProgram.Atomics plan) {
        this.graph = graph;
        this.result = result;
        this.plan = plan;
    }

    /**
     * Checks that the locations whose values the kernel used still hold what was sent, and makes its changes to them,
     * all as one step. Returns false, having written nothing, if one does not, or if that step cannot be had.
     *
     * @param arrayWrites the native function that commits the arrays outside the arena
     */
    boolean validate(long arrayWrites) {
        if (!prepare(new Cursor(true), true)) {
            return false;
        }
        boolean takesDeltas = plan.commitTogether() && plan.hasDeltas();
        if (changes == 0 && !takesDeltas) {
            return true;
        }
        if (locations == 1 && !takesDeltas && !plan.releasePlainWrites()) {
            areObservedCommitted = true;
            return firstChange.compareAndSet();
        }
        prepare(new Cursor(false), false);
        SundaImageCommit plainWrites = null;
        if (plan.releasePlainWrites()) {
            plainWrites = new SundaImageCommit(graph, result);
            plainWrites.rehearse();
        }
        runAlone(new Step(new Cursor(true), plainWrites), plainWrites != null ? arrayWrites : 0);
        return areAllCommitted;
    }

    boolean hasCommittedPlainWrites() {
        return areAllCommitted && plan.releasePlainWrites();
    }

    /** Makes the changes that {@link #validate} has not. Whoever sees one sees the plain writes before it. */
    void commit() {
        if (areAllCommitted || !graph.has(SundaImagePart.ATOMIC)) {
            return;
        }
        UNSAFE.fullFence();
        if (plan.commitTogether() && !areObservedCommitted) {
            prepare(new Cursor(true), false);
            prepare(new Cursor(false), false);
            if (changes > 1) {
                runAlone(new Step(null, null), 0);
            }
        }
        if (!areAllCommitted) {
            write(new Cursor(false), areObservedCommitted ? null : new Cursor(true));
        }
        UNSAFE.fullFence();
    }

    /** Builds the objects that changes refer to. Returns false if it checks, and a location has another value. */
    private boolean prepare(Cursor cursor, boolean checks) {
        for (; cursor.advance(); locations++) {
            if (checks && !cursor.holdsWhatWasSent()) {
                return false;
            }
            if (cursor.before() != cursor.after()) {
                cursor.buildNewValue();
                firstChange = changes++ == 0 ? cursor.copy() : firstChange;
            }
        }
        return true;
    }

    private void write(Cursor unobserved, Cursor observed) {
        while (unobserved.advance()) {
            unobserved.commit(plan.hasDeltas());
        }
        while (observed != null && observed.advance()) {
            observed.commit(false);
        }
    }

    /** Runs the step and, if that succeeds, a native function or 0. Does nothing if threads cannot be suspended. */
    private static native void runAlone(Step step, long then);

    /** Runs while all other threads are suspended, and so allocates nothing. */
    private final class Step {
        private final Cursor checked;
        private final SundaImageCommit plainWrites;
        private final Cursor unobserved = new Cursor(false);
        private final Cursor observed = new Cursor(true);

        /** Either may be null. */
        Step(Cursor checked, SundaImageCommit plainWrites) {
            this.checked = checked;
            this.plainWrites = plainWrites;
        }

        boolean run() {
            while (checked != null && checked.advance()) {
                if (!checked.holdsWhatWasSent()) {
                    return false;
                }
            }
            if (plainWrites != null) {
                plainWrites.runOnThisThread();
            }
            write(unobserved, observed);
            areAllCommitted = true;
            return true;
        }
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
        void commit(boolean asDelta) {
            if (before() == after()) {
                return;
            }
            if (asDelta && kind == INT) {
                UNSAFE.getAndAddInt(base, heapOffset, (int) (after() - before()));
            } else if (asDelta && kind == LONG) {
                UNSAFE.getAndAddLong(base, heapOffset, after() - before());
            } else if (kind == REFERENCE) {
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
