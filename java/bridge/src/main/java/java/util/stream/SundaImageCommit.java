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

    private final SundaImageGraph graph;
    private final SundaImageResult result;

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
        for (int i = 0; i < part.count; i++) {
            if (part.has(i, SundaImagePart.WRITTEN)) {
                SundaImageShape shape = graph.shape(part, i);
                if (shape.isArray()) {
                    commitElements(part, i, 0, Array.getLength(part.objects[i]));
                } else {
                    commitFields(part.objects[i], part.offset(i), shape);
                }
            }
        }
    }

    private void commitFields(Object object, long offset, SundaImageShape shape) {
        for (Slot slot : shape.written) {
            commit(slot.kind, slot.size, offset + slot.imageOffset, slot.base(object), slot.heapOffset);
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
        if (kind == REFERENCE) {
            UNSAFE.putReference(base, heapOffset, result.objectAt((int) bits));
        } else {
            SundaImageKind.store(size, base, heapOffset, bits);
        }
    }
}
