package java.util.stream;

import static java.util.stream.SundaImageArena.HANDLE_BYTES;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/**
 * Some thousands of an image's objects, adjacent in the arena: the unit of work for a thread. They were found breadth
 * first from the part's seed. Its links are the numbers of the objects that each reference on the way led to.
 *
 * <p>An object's number is the index of its part and its index in that. Null is number 0.
 */
final class SundaImagePart {
    // What there is to do for an object.
    /** Primitive fields or elements in the arena. */
    static final int VALUES = 1;
    /** References, other than elements that are the seeds of other parts. */
    static final int LINKS = 2;
    /** Locations that the kernel may write, but not atomically; with the same exception. */
    static final int WRITTEN = 4;
    static final int ATOMIC = 8;
    /** Elements that native code pins or copies. */
    static final int OUTSIDE = 16;
    /** What the image has of it can never change. */
    static final int FROZEN = 32;

    static final int INDEX_BITS = 14;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** An object's entry: its distance from the part's start in handles, class id, flags, and whether it is shared. */
    private static final int ENTRY_BYTES = 8;
    private static final int CLASS_ID = 4;
    private static final int FLAGS = 6;
    private static final int SHARED = 7;

    /** The seed: objects [from, to) of the source or, for a slice, those elements of one array there. */
    final SundaImagePart source;
    final int slicedArray;
    final int from;
    int to;

    int index;
    Object[] objects;
    int count;
    /** So many objects come first, and were not found through links. */
    int rootCount;
    /** The references of the objects from this one on, if they have any, are followed by other parts. */
    int followed;
    int linkCount;
    int outsideCount;
    /** The union of its objects' flags, and a bit for each kind of element among its arrays. */
    int flags;
    int arrayKinds;
    long bytes;
    /** Whether all of its objects are. */
    boolean isFrozen;

    /** Its offset in the arena, and the index of its first outside array. They are set when all parts are known. */
    long start;
    int firstOutside;

    private long entries;
    private long links;
    private int linkRoom;

    /** @param slicedArray -1 unless it is a slice */
    SundaImagePart(SundaImagePart source, int slicedArray, int from, int to) {
        this.source = source;
        this.slicedArray = slicedArray;
        this.from = from;
        this.to = to;
    }

    static int partOf(int number) {
        return number >>> INDEX_BITS;
    }

    static int indexOf(int number) {
        return number & (1 << INDEX_BITS) - 1;
    }

    int number(int object) {
        return index << INDEX_BITS | object;
    }

    boolean isSlice() {
        return slicedArray >= 0;
    }

    /** In the arena. */
    long offset(int object) {
        return start + (long) HANDLE_BYTES * UNSAFE.getInt(entry(object));
    }

    int handle(int object) {
        return (int) (offset(object) / HANDLE_BYTES);
    }

    int classId(int object) {
        return UNSAFE.getChar(entry(object) + CLASS_ID);
    }

    boolean has(int object, int flag) {
        return (UNSAFE.getByte(entry(object) + FLAGS) & flag) != 0;
    }

    void freeze(int object) {
        long at = entry(object) + FLAGS;
        UNSAFE.putByte(at, (byte) (UNSAFE.getByte(at) | FROZEN));
    }

    /** Whether more than one reference or root leads to it. */
    boolean isShared(int object) {
        return UNSAFE.getByte(entry(object) + SHARED) != 0;
    }

    /** Any thread may, once the search is over. */
    void markShared(int object) {
        if (!isShared(object)) {
            UNSAFE.putByte(entry(object) + SHARED, (byte) 1);
        }
    }

    /** The end, up to the limit, of the objects from this one on that have its class and flags. */
    int endOfRun(int object, int limit) {
        int like = classAndFlags(object);
        int end = object + 1;
        while (end < limit && classAndFlags(end) == like) {
            end++;
        }
        return end;
    }

    int link(int link) {
        return UNSAFE.getInt(links + (long) Integer.BYTES * link);
    }

    /** The last object that starts at or before the offset, or else the first. */
    Object objectAt(long offset) {
        int low = 0;
        for (int size = count; size > 1; size -= size / 2) {
            low += offset(low + size / 2) <= offset ? size / 2 : 0;
        }
        return objects[low];
    }

    void open(int room, SundaImageSlabs memory) {
        objects = new Object[room];
        entries = memory.take((long) ENTRY_BYTES * room);
        links = memory.take((long) Integer.BYTES * room);
        linkRoom = room;
    }

    /** Puts an object after the last, where other threads can look at it, and returns the number that it would get. */
    int offer(Object object, SundaImageSlabs memory) {
        if (count == objects.length) {
            Object[] longer = Arrays.copyOf(objects, 2 * count);
            UNSAFE.storeFence();
            objects = longer;
            entries = doubled(entries, (long) ENTRY_BYTES * count, memory);
        }
        objects[count] = object;
        return number(count);
    }

    /** Adds the object that was offered last. */
    void accept(int classId, long objectBytes, int objectFlags) {
        long entry = entry(count++);
        UNSAFE.putInt(entry, (int) (bytes / HANDLE_BYTES));
        UNSAFE.putChar(entry + CLASS_ID, (char) classId);
        UNSAFE.putByte(entry + FLAGS, (byte) objectFlags);
        UNSAFE.putByte(entry + SHARED, (byte) 0);
        bytes += objectBytes;
        flags |= objectFlags;
        followed = (objectFlags & LINKS) != 0 ? count : followed;
    }

    void addLink(int target, SundaImageSlabs memory) {
        if (linkCount == linkRoom) {
            links = doubled(links, (long) Integer.BYTES * linkRoom, memory);
            linkRoom *= 2;
        }
        UNSAFE.putInt(links + (long) Integer.BYTES * linkCount++, target);
    }

    private int classAndFlags(int object) {
        return UNSAFE.getIntUnaligned(null, entry(object) + CLASS_ID, false) & 0xFFFFFF;
    }

    private long entry(int object) {
        return entries + (long) ENTRY_BYTES * object;
    }

    private static long doubled(long table, long tableBytes, SundaImageSlabs memory) {
        long larger = memory.take(2 * tableBytes);
        UNSAFE.copyMemory(table, larger, tableBytes);
        return larger;
    }
}
