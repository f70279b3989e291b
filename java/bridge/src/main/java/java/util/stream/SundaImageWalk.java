package java.util.stream;

import static java.util.stream.SundaImageKind.REFERENCE;

import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Visits the references that one part follows, in the order of its links: the seed's, and then its own objects'. The
 * loops are inlined into each subclass, so that their calls need no dispatch.
 */
abstract class SundaImageWalk {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    final SundaImageGraph graph;
    final SundaImagePart part;

    SundaImageWalk(SundaImageGraph graph, SundaImagePart part) {
        this.graph = graph;
        this.part = part;
    }

    /**
     * For a reference that the kernel can read.
     *
     * @param target what it is in the Java heap now
     * @param offset where it lies in the arena; meaningless during the search
     */
    abstract void visitLink(Object target, long offset);

    /** For a reference that the kernel can only write. */
    void visitUnread(long offset) {
    }

    /** Asked for each object that has references. If not, they are passed over. */
    boolean enters(SundaImagePart holders, int holder) {
        return true;
    }

    /** Asked before each object. */
    boolean goesOn() {
        return true;
    }

    /** Returns the first object or element of the seed that it did not get to. */
    @ForceInline
    final int visitSeed() {
        if (!part.isSlice()) {
            return visitObjects(part.source, part.from, part.to);
        }
        visitElements(part.source, part.slicedArray, part.from, part.to);
        return part.to;
    }

    /** Returns the first object that it did not get to. */
    @ForceInline
    final int visitObjects(SundaImagePart holders, int from, int to) {
        int next = from;
        for (; next < to && goesOn(); next++) {
            if (holders.has(next, SundaImagePart.LINKS) && enters(holders, next)) {
                if (holders.objects[next] instanceof Object[] array) {
                    visitElements(holders, next, 0, array.length);
                } else {
                    visitFields(holders, next);
                }
            }
        }
        return next;
    }

    @ForceInline
    private void visitElements(SundaImagePart holders, int holder, int from, int to) {
        Object[] array = (Object[]) holders.objects[holder];
        long data = graph.data(holders, holder, REFERENCE);
        boolean isSeen = SundaImageAccess.isSeen(graph.elementAccess(holders, holder, REFERENCE));
        for (int i = from; i < to; i++) {
            if (isSeen) {
                visitLink(array[i], data + (long) Integer.BYTES * i);
            } else {
                visitUnread(data + (long) Integer.BYTES * i);
            }
        }
    }

    @ForceInline
    private void visitFields(SundaImagePart holders, int holder) {
        Object object = holders.objects[holder];
        long offset = holders.offset(holder);
        for (Slot slot : graph.shape(holders, holder).references) {
            if (SundaImageAccess.isSeen(slot.access)) {
                Object base = slot.base(object);
                visitLink(base == null ? null : UNSAFE.getReference(base, slot.heapOffset), offset + slot.imageOffset);
            } else {
                visitUnread(offset + slot.imageOffset);
            }
        }
    }
}
