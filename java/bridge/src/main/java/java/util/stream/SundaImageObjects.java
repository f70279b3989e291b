package java.util.stream;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** The objects of an image, numbered in the order of their handles, and found by identity or by handle. */
final class SundaImageObjects {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int CHUNK_BITS = 8;
    private static final int CHUNK_SIZE = 1 << CHUNK_BITS;
    private static final int MOST_OBJECTS = 1 << 29;

    int count;

    /** Small arrays, new for each image: storing into an old one costs G1 a fence, which doubles the walk's time. */
    private Object[][] chunks = {};
    private final SundaImageMemory handles;
    /** Open addressing, at most half full. An entry is an object's hash and then its number, or 0. */
    private final SundaImageMemory table;
    private final SundaImageMemory oldTable;
    private int capacity;
    private int shift;

    /** Starts with object 0, which stands for the static fields. */
    SundaImageObjects(SundaImageBuffers buffers, int expected, int staticsHandle) {
        this.handles = buffers.handles;
        this.table = buffers.table;
        this.oldTable = buffers.oldTable;
        reserve(Math.max(CHUNK_SIZE, 2 * Integer.highestOneBit(expected)));
        append(null, staticsHandle);
    }

    /** Spreads the hash over its top bits, which choose the slot. So growing the table keeps the entries in order. */
    static int hash(Object object) {
        return System.identityHashCode(object) * 0x9E3779B9;
    }

    Object object(int number) {
        return chunks[number >>> CHUNK_BITS][number & (CHUNK_SIZE - 1)];
    }

    int handle(int number) {
        return UNSAFE.getInt(handles.address + (long) Integer.BYTES * number);
    }

    /** The last object that starts at or before the handle, or else object 0. */
    int numberAt(long handle) {
        int low = 0;
        for (int size = count; size > 1; size -= size / 2) {
            low += handle(low + size / 2) <= handle ? size / 2 : 0;
        }
        return low;
    }

    /** Reads the first entry that a look-up will, so that the cache misses of several can overlap. */
    long touch(int hash) {
        return UNSAFE.getLong(entryAt(hash >>> shift));
    }

    boolean contains(Object object) {
        int hash = hash(object);
        return UNSAFE.getLong(entryAt(slotOf(object, hash))) != 0;
    }

    /** Lets an object that is not here have the number of one that nothing will look for again. */
    void replace(int number, Object object) {
        chunks[number >>> CHUNK_BITS][number & (CHUNK_SIZE - 1)] = object;
    }

    /** Returns the object's number. A new object gets the next number, and the handle. */
    int intern(Object object, int hash, int handle) {
        if (count == capacity) {
            grow();
        }
        long address = entryAt(slotOf(object, hash));
        long entry = UNSAFE.getLong(address);
        if (entry != 0) {
            return (int) entry;
        }
        UNSAFE.putLong(address, (long) hash << Integer.SIZE | count);
        return append(object, handle);
    }

    /** Gives the object the next number, and the handle, whether it is here or not. */
    int addCopy(Object object, int handle) {
        if (count == capacity) {
            grow();
        }
        return append(object, handle);
    }

    /** Where the object's entry is, or belongs. */
    private int slotOf(Object object, int hash) {
        for (int slot = hash >>> shift; ; slot = nextSlot(slot)) {
            long entry = UNSAFE.getLong(entryAt(slot));
            if (entry == 0 || (int) (entry >>> Integer.SIZE) == hash && object((int) entry) == object) {
                return slot;
            }
        }
    }

    private int append(Object object, int handle) {
        if ((count & (CHUNK_SIZE - 1)) == 0) {
            chunks[count >>> CHUNK_BITS] = new Object[CHUNK_SIZE];
        }
        chunks[count >>> CHUNK_BITS][count & (CHUNK_SIZE - 1)] = object;
        UNSAFE.putInt(handles.address + (long) Integer.BYTES * count, handle);
        return count++;
    }

    private void grow() {
        if (capacity == MOST_OBJECTS) {
            throw new SundaEngineRefusal("reaches too many objects");
        }
        long bytes = tableBytes();
        oldTable.ensure(bytes);
        UNSAFE.copyMemory(table.address, oldTable.address, bytes);
        reserve(2 * capacity);
        for (long at = 0; at < bytes; at += Long.BYTES) {
            long entry = UNSAFE.getLong(oldTable.address + at);
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) >>> shift;
                while (UNSAFE.getLong(entryAt(slot)) != 0) {
                    slot = nextSlot(slot);
                }
                UNSAFE.putLong(entryAt(slot), entry);
            }
        }
        oldTable.free();
    }

    /** Makes room for a power of two of objects, and empties the table. */
    private void reserve(int room) {
        if (chunks.length < room >>> CHUNK_BITS) {
            chunks = Arrays.copyOf(chunks, room >>> CHUNK_BITS);
        }
        capacity = room;
        shift = Integer.numberOfLeadingZeros(room);
        handles.ensure((long) Integer.BYTES * room);
        table.ensure(tableBytes());
        UNSAFE.setMemory(table.address, tableBytes(), (byte) 0);
    }

    private long tableBytes() {
        return 2L * Long.BYTES * capacity;
    }

    private long entryAt(int slot) {
        return table.address + (long) Long.BYTES * slot;
    }

    private int nextSlot(int slot) {
        return (slot + 1) & (2 * capacity - 1);
    }
}
