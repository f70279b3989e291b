package java.util.stream;

import static java.util.stream.SundaImageKind.REFERENCE;

import java.lang.reflect.Array;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/** Commits plain writes: the fields and elements that differ between the arena sent and the one that came back. */
final class SundaImageCommit implements SundaImageCrew.Pass {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long LEAST_PARALLEL_BYTES = 1 << 18;
    /** There, each four bytes may stand for objects to build. */
    private static final long LEAST_PARALLEL_PUBLISHING_BYTES = 1 << 14;
    /** So many objects stay in the first-level cache while their fields are written. */
    private static final int BATCH = 64;

    private final SundaImageGraph graph;
    private final SundaImageResult result;
    private boolean isRehearsal;

    SundaImageCommit(SundaImageGraph graph, SundaImageResult result) {
        this.graph = graph;
        this.result = result;
    }

    void run() {
        if (!graph.has(SundaImagePart.WRITTEN)) {
            return;
        }
        try (SundaImageCrew crew = new SundaImageCrew()) {
            if (graph.bytes >= (graph.layout.publishes ? LEAST_PARALLEL_PUBLISHING_BYTES : LEAST_PARALLEL_BYTES)) {
                crew.wantHelp();
            }
            crew.forEach(graph.parts, this);
        }
    }

    /** Builds the new objects, and writes nothing. After it, {@link #runOnThisThread} allocates nothing. */
    void rehearse() {
        if (graph.layout.publishes) {
            isRehearsal = true;
            runOnThisThread();
            isRehearsal = false;
        }
    }

    void runOnThisThread() {
        for (SundaImagePart part : graph.parts) {
            if ((part.flags & SundaImagePart.WRITTEN) != 0) {
                commitPart(part);
            }
        }
    }

    @Override
    public void apply(SundaImagePart part) {
        if ((part.flags & SundaImagePart.WRITTEN) != 0) {
            new SundaImageCommit(graph, result.fork()).commitPart(part);
        }
    }

    private void commitPart(SundaImagePart part) {
        if (part.isSlice()
                && SundaImageAccess.isPlainlyWritten(graph.elementAccess(part.source, part.slicedArray, REFERENCE))) {
            commitElements(part.source, part.slicedArray, part.from, part.to);
        }
        for (int first = 0, end; first < part.count; first = end) {
            end = part.endOfRun(first, Math.min(first + BATCH, part.count));
            if (part.has(first, SundaImagePart.WRITTEN)) {
                commitRun(part, first, end);
            }
        }
    }

    private void commitRun(SundaImagePart part, int from, int to) {
        SundaImageShape shape = graph.shape(part, from);
        for (int i = from; i < to && shape.isArray(); i++) {
            commitElements(part, i, 0, Array.getLength(part.objects[i]));
        }
        for (Slot slot : shape.written) {
            commitField(slot, part.objects, from, to, part.offset(from) + slot.imageOffset, shape.bytes);
        }
    }

    private void commitField(Slot slot, Object[] objects, int from, int to, long offset, int stride) {
        long at = offset;
        for (int i = from; i < to; i++, at += stride) {
            commit(slot.kind, slot.size, at, slot.base(objects[i]), slot.heapOffset);
        }
    }

    /** Skips a word at a time while nothing differs. The arena goes on for at least a word after any element. */
    private void commitElements(SundaImagePart part, int array, int from, int to) {
        SundaImageShape shape = graph.shape(part, array);
        Object base = part.objects[array];
        int size = SundaImageKind.size(shape.element);
        int shift = Integer.numberOfTrailingZeros(size);
        long data = graph.data(part, array, shape.element);
        long end = data + (long) size * to;
        for (long word = data + (long) size * from; word < end; word += Long.BYTES) {
            if (UNSAFE.getLong(graph.address + word) != UNSAFE.getLong(result.address + word)) {
                for (long at = word; at < Math.min(word + Long.BYTES, end); at += size) {
                    commit(shape.element, size, at, base, shape.heapBase + (at - data >> shift) * shape.heapScale);
                }
            }
        }
    }

    private void commit(int kind, int size, long at, Object base, long heapOffset) {
        long bits = SundaImageKind.load(size, null, result.address + at);
        if (bits == SundaImageKind.load(size, null, graph.address + at)) {
            return;
        }
        Object object = kind == REFERENCE ? result.objectAt((int) bits) : null;
        if (isRehearsal) {
            return;
        }
        if (kind == REFERENCE) {
            UNSAFE.putReference(base, heapOffset, object);
        } else {
            SundaImageKind.store(size, base, heapOffset, bits);
        }
    }
}
