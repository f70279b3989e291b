package java.util.stream;

import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;

/** Writes one part to the arena: its objects' headers and values, and the handles for its links. */
final class SundaImageWriter extends SundaImageWalk {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private int nextLink;
    /** The object that the search found next. */
    private int nextFound;
    /** The array that a string leads to is as constant as the string. */
    private boolean isInString;

    SundaImageWriter(SundaImageGraph graph, SundaImagePart part) {
        super(graph, part);
        nextFound = part.rootCount;
    }

    void run() {
        writeHeaders();
        new SundaImageValues(graph, part).copy(true);
        writeHandles();
        part.isFrozen = true;
        for (int i = 0; i < part.count && part.isFrozen; i++) {
            part.isFrozen = part.has(i, SundaImagePart.FROZEN);
        }
    }

    @Override
    boolean enters(SundaImagePart holders, int holder) {
        isInString = holders.objects[holder] instanceof String;
        return true;
    }

    /** Takes the target from the search, as another thread may have changed the reference since. */
    @Override
    void visitLink(Object target, long offset) {
        int number = part.link(nextLink++);
        if (nextFound < part.count && number == part.number(nextFound)) {
            if (isInString) {
                part.freeze(nextFound);
            }
            nextFound++;
        } else {
            graph.partOf(number).markShared(SundaImagePart.indexOf(number));
        }
        UNSAFE.putInt(graph.address + offset, graph.handle(number));
    }

    @Override
    void visitUnread(long offset) {
        UNSAFE.putInt(graph.address + offset, SundaImageArena.UNREAD);
    }

    private void writeHeaders() {
        int nextOutside = part.firstOutside;
        for (int i = 0; i < part.count; i++) {
            SundaImageShape shape = graph.shape(part, i);
            long address = graph.address + part.offset(i);
            if (!shape.isArray()) {
                SundaImageArena.writeObjectHeader(address, shape.id);
                continue;
            }
            Object array = part.objects[i];
            long data = graph.data(part, i, shape.element);
            SundaImageArena.writeArrayHeader(address, shape.id, Array.getLength(array), data);
            if (part.has(i, SundaImagePart.OUTSIDE)) {
                graph.outside.set(nextOutside++, array, shape.element, -1, part.handle(i));
            }
        }
    }

    private void writeHandles() {
        visitSeed();
        visitObjects(part, 0, part.followed);
    }
}
