package java.util.stream;

import static java.util.stream.SundaImageKind.REFERENCE;

import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/** Commits plain writes: the fields and elements that differ between the arena sent and the one that came back. */
final class SundaImageCommit {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long LEAST_PARALLEL_BYTES = 1 << 19;
    /** There, each four bytes may stand for objects to build. */
    private static final long LEAST_PARALLEL_PUBLISHING_BYTES = 1 << 14;

    private final SundaImageBuilder image;
    private final SundaImageResult result;
    private final long sent;

    SundaImageCommit(SundaImageBuilder image, SundaImageResult result) {
        this.image = image;
        this.result = result;
        this.sent = image.address();
    }

    void run() {
        if (!image.isWritten) {
            return;
        }
        if (image.size() < (image.layout.publishes ? LEAST_PARALLEL_PUBLISHING_BYTES : LEAST_PARALLEL_BYTES)) {
            commitPart(0, image.size());
            return;
        }
        new SundaRangeTask(0, image.size() / SundaImageArena.HANDLE_BYTES) {
            @Override
            void run(long from, long to) {
                new SundaImageCommit(image, result.fork())
                        .commitPart(from * SundaImageArena.HANDLE_BYTES, to * SundaImageArena.HANDLE_BYTES);
            }
        }.invokeAll();
    }

    /** Commits the objects that start at these offsets, and the elements that lie there. */
    private void commitPart(long from, long to) {
        SundaImageObjects objects = image.objects;
        int first = objects.numberAt(from / SundaImageArena.HANDLE_BYTES);
        for (int number = first; number < objects.count && image.offset(number) < to; number++) {
            SundaImageShape shape = image.shape(number);
            if (!shape.isArray()) {
                if (shape.written.length > 0 && image.offset(number) >= from) {
                    commitObject(objects.object(number), image.offset(number), shape);
                }
            } else if (SundaImageAccess.isPlainlyWritten(image.elementAccess(number, shape))) {
                commitArray(number, shape, from, to);
            }
        }
    }

    private void commitObject(Object object, long offset, SundaImageShape shape) {
        for (Slot slot : shape.written) {
            commit(slot.kind, slot.size, offset + slot.imageOffset, slot.base(object), slot.heapOffset);
        }
    }

    /** Skips a word at a time while nothing differs. The first element in the arena starts a word. */
    private void commitArray(int number, SundaImageShape shape, long from, long to) {
        Object array = image.objects.object(number);
        int size = SundaImageKind.size(shape.element);
        int shift = Integer.numberOfTrailingZeros(size);
        long data = image.data(number);
        long begin = Math.max(from, image.offset(number) + SundaImageArena.ARRAY_HEADER_BYTES);
        long end = Math.min(to, data + (long) size * image.endElement(number));
        for (long word = begin; word < end; word += Long.BYTES) {
            if (UNSAFE.getLong(sent + word) != UNSAFE.getLong(result.address + word)) {
                for (long at = word; at < Math.min(word + Long.BYTES, end); at += size) {
                    commit(shape.element, size, at, array, shape.heapBase + (at - data >> shift) * shape.heapScale);
                }
            }
        }
    }

    private void commit(int kind, int size, long at, Object base, long heapOffset) {
        long bits = SundaImageKind.load(size, null, result.address + at);
        if (bits == SundaImageKind.load(size, null, sent + at)) {
            return;
        }
        if (kind == REFERENCE) {
            UNSAFE.putReference(base, heapOffset, result.objectAt((int) bits));
        } else {
            SundaImageKind.store(size, base, heapOffset, bits);
        }
    }
}
