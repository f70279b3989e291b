package java.util.stream;

import static java.util.stream.SundaImageArena.ARRAY_HEADER_BYTES;
import static java.util.stream.SundaImageArena.HANDLE_BYTES;
import static java.util.stream.SundaImageArena.NULL_BYTES;
import static java.util.stream.SundaImageArena.UNREAD;
import static java.util.stream.SundaImageArena.offsetOf;
import static java.util.stream.SundaImageKind.REFERENCE;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.stream.SundaEngineProgram.ArrayUse;
import java.util.stream.SundaEngineProgram.Input;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/**
 * Copies what a kernel can reach into an arena, breadth first, and then knows what lies where. Object 0 is the static
 * fields, and the program's arrays come next.
 */
final class SundaImageBuilder {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Copying and comparing a larger array costs more than pinning it, or moving it on its own. */
    private static final int LARGEST_INLINE_BYTES = 512;
    /** Handles reach 16 GB, and the pool needs some of them. */
    private static final long MOST_BYTES = 12L << 30;
    private static final int BATCH = 32;

    /** Those that it was built or last refreshed for. */
    SundaEngineRoots roots;
    final SundaImageLayout layout;
    final SundaImageObjects objects;
    final SundaImageLinks links;
    final SundaImageOutside outside;
    /** By root: its handle, and the offset of its element 0 if that is in the arena. */
    final int[] rootHandles;
    final long[] rootData;
    /** The numbers of the objects that have atomic locations. */
    final BitSet atomicObjects = new BitSet();
    /** By use: its index among the outside arrays, if nothing in the arena depends on which array it is; or -1. */
    final int[] replaceable;
    int typeTests;
    /** Whether some object has a location that the kernel may write, but not atomically. */
    boolean isWritten;
    /** Whether the arena holds the value of any primitive field or element. */
    boolean hasValues;

    private final ArrayUse[] uses;
    private final int[] touched;
    private final SundaImageMemory arena;
    /** By use: what the kernel does to it, the end of the part in the arena, and whether a handle leads to it. */
    private final int[] useAccess;
    private final int[] useEnd;
    private final boolean[] reached;
    /** The numbers of the objects whose references are yet to be filled in. */
    private final BitSet unfilled = new BitSet();
    private long top;
    private SundaImageShape lastShape;
    private Class<?> lastClass;
    /** Keeps the compiler from dropping loads that only fetch cache lines. */
    private long fetched;

    SundaImageBuilder(SundaEngineRoots roots, int[] touched, SundaImageBuffers buffers, SundaScopeArrays kept) {
        this.roots = roots;
        this.touched = touched;
        arena = buffers.arena;
        outside = new SundaImageOutside(kept);
        links = new SundaImageLinks(buffers.links);
        layout = roots.program.layout;
        uses = roots.program.arrays;
        rootHandles = new int[roots.objects.length];
        rootData = new long[roots.objects.length];
        useAccess = new int[uses.length];
        useEnd = new int[uses.length];
        reached = new boolean[uses.length];
        replaceable = new int[uses.length];
        objects = new SundaImageObjects(buffers, layout.expectedObjects, NULL_BYTES / HANDLE_BYTES);
    }

    /** Whether an array is copied into the arena when a handle leads to it. */
    static boolean isSmall(int kind, int length) {
        return (long) length * SundaImageKind.size(kind) <= LARGEST_INLINE_BYTES;
    }

    /** Returns false if one of the program's arrays proved to be shared, so that the image must be built again. */
    boolean build() {
        addStatics();
        for (int use = 0; use < uses.length; use++) {
            addUse(use);
        }
        for (Input input : roots.program.inputs) {
            if (input.part == Input.HANDLE) {
                rootHandles[input.root] = handleOf(roots.objects[input.root]);
            }
        }
        for (int number = unfilled.nextSetBit(0); number >= 0; number = unfilled.nextSetBit(number + 1)) {
            fill(number);
        }
        layout.expectedObjects = objects.count;
        addTypeTests();
        return finishUses();
    }

    long size() {
        return top;
    }

    long address() {
        return arena.address;
    }

    long offset(int number) {
        return offsetOf(objects.handle(number));
    }

    SundaImageShape shape(int number) {
        return layout.shapesById()[SundaImageArena.classId(arena.address + offset(number))];
    }

    /** What the kernel does to the elements of an array that are in the arena; nothing if there are none. */
    int elementAccess(int number, SundaImageShape shape) {
        if (isUse(number)) {
            return isInArena(shape.element, useAccess[number - 1]) ? useAccess[number - 1] : 0;
        }
        return isInline(shape.element, endElement(number)) ? layout.elementAccess[shape.element] : 0;
    }

    /** Of an array with elements in the arena: the offset of element 0, which need not be one of them. */
    long data(int number) {
        return SundaImageArena.data(arena.address + offset(number));
    }

    int firstElement(int number, SundaImageShape shape) {
        return (int) ((offset(number) + ARRAY_HEADER_BYTES - data(number)) / SundaImageKind.size(shape.element));
    }

    int endElement(int number) {
        return isUse(number) ? useEnd[number - 1] : SundaImageArena.length(arena.address + offset(number));
    }

    /** Whether all the elements of this use that a round may touch, and that belong in the arena, are there. */
    boolean covers(int use, int[] nowTouched) {
        return !isInArena(uses[use].kind, useAccess[use])
                || nowTouched[2 * use] >= touched[2 * use] && nowTouched[2 * use + 1] <= touched[2 * use + 1];
    }

    private boolean isUse(int number) {
        return number <= uses.length;
    }

    private void addStatics() {
        reserve(NULL_BYTES);
        UNSAFE.setMemory(arena.address, NULL_BYTES, (byte) 0);
        addObject(0, null, layout.shapesById()[0]);
    }

    /** Of an array that only its root leads to, the arena gets no more than the part that the round can touch. */
    private void addUse(int index) {
        ArrayUse use = uses[index];
        Object array = roots.objects[use.root];
        int length = Array.getLength(array);
        int sharedAccess = use.shared ? layout.elementAccess[use.kind] : 0;
        int access = use.access | sharedAccess;
        boolean whole = sharedAccess != 0 || SundaImageAccess.isAtomic(access);
        int begin = whole ? 0 : touched[2 * index];
        useAccess[index] = access;
        useEnd[index] = !isInArena(use.kind, access) ? begin : whole ? length : touched[2 * index + 1];
        int number = objects.intern(array, SundaImageObjects.hash(array), nextHandle());
        if (number != index + 1) {
            throw new IllegalStateException("the program names one array twice");
        }
        rootData[use.root] = addArray(number, array, shapeOf(array), access, begin, useEnd[index]);
    }

    private boolean finishUses() {
        boolean valid = true;
        for (int index = 0; index < uses.length; index++) {
            ArrayUse use = uses[index];
            int needed = useAccess[index] | (reached[index] ? layout.elementAccess[use.kind] : 0);
            replaceable[index] = isInArena(use.kind, needed) || reached[index] ? -1 : outside.count;
            if (!isInArena(use.kind, needed)) {
                outside.add(roots.objects[use.root], use.kind, (int) roots.values[use.root], index,
                        reached[index] ? objects.handle(index + 1) : 0);
            } else if (reached[index] && layout.elementAccess[use.kind] != 0 && !isWhole(index, needed)) {
                use.shared = true;
                valid = false;
            }
        }
        return valid;
    }

    private boolean isWhole(int index, int access) {
        int number = index + 1;
        return useAccess[index] == access && useEnd[index] == roots.values[uses[index].root]
                && firstElement(number, shape(number)) == 0;
    }

    private static boolean isInArena(int kind, int access) {
        return kind == REFERENCE || SundaImageAccess.isAtomic(access);
    }

    /** Whether the elements of an array that no root leads to are in the arena. */
    private boolean isInline(int kind, int length) {
        return isInArena(kind, layout.elementAccess[kind]) || isSmall(kind, length);
    }

    private int handleOf(Object object) {
        return object == null ? 0 : objects.handle(numberOf(object));
    }

    /** Returns the handle for a reference in an object or array that is in the image. */
    private int follow(int holder, Object base, long heapOffset) {
        Object target = UNSAFE.getReference(base, heapOffset);
        int number = target == null ? 0 : numberOf(target);
        if (holder != 0) {
            links.add(holder, heapOffset, number);
        }
        return number == 0 ? 0 : objects.handle(number);
    }

    private int numberOf(Object object) {
        int known = objects.count;
        SundaImageShape shape = shapeOf(object);
        int number = shape.mayBeCopied ? objects.addCopy(object, nextHandle())
                : objects.intern(object, SundaImageObjects.hash(object), nextHandle());
        if (number < known) {
            if (isUse(number)) {
                reached[number - 1] = true;
            }
            return number;
        }
        if (shape.isArray()) {
            addReachedArray(number, object, shape);
        } else {
            addObject(number, object, shape);
        }
        return number;
    }

    private SundaImageShape shapeOf(Object object) {
        if (object.getClass() != lastClass) {
            lastShape = layout.shapeOf(object.getClass());
            lastClass = object.getClass();
        }
        return lastShape;
    }

    private void addObject(int number, Object object, SundaImageShape shape) {
        long offset = reserve(shape.bytes);
        long at = arena.address + offset;
        SundaImageArena.writeObjectHeader(at, shape.id);
        shape.copyFields(object, at);
        hasValues |= shape.primitives.length > 0;
        note(number, shape.references.length > 0, shape.written.length > 0, shape.atomics.length > 0);
    }

    private void addReachedArray(int number, Object array, SundaImageShape shape) {
        int access = layout.elementAccess[shape.element];
        int length = Array.getLength(array);
        boolean inline = isInline(shape.element, length);
        if (access != 0 && !inline) {
            outside.add(array, shape.element, length, -1, nextHandle());
        }
        addArray(number, array, shape, access, 0, access != 0 && inline ? length : 0);
    }

    /** Adds a header and the elements in [begin, end), and returns the offset of element 0. */
    private long addArray(int number, Object array, SundaImageShape shape, int access, int begin, int end) {
        long size = SundaImageKind.size(shape.element);
        long bytes = size * (end - begin);
        long offset = reserve(ARRAY_HEADER_BYTES + (bytes + HANDLE_BYTES - 1 & -HANDLE_BYTES));
        long first = offset + ARRAY_HEADER_BYTES;
        long data = first - size * begin;
        SundaImageArena.writeArrayHeader(arena.address + offset, shape.id, Array.getLength(array), data);
        if (bytes > 0) {
            if (shape.element != REFERENCE) {
                shape.copyElements(array, begin, end, arena.address + first);
                hasValues = true;
            }
            note(number, shape.element == REFERENCE, SundaImageAccess.isPlainlyWritten(access),
                    SundaImageAccess.isAtomic(access));
        }
        return data;
    }

    private void note(int number, boolean hasReferences, boolean hasWrites, boolean hasAtomics) {
        isWritten |= hasWrites;
        if (hasReferences) {
            unfilled.set(number);
        }
        if (hasAtomics) {
            atomicObjects.set(number);
        }
    }

    private void fill(int number) {
        SundaImageShape shape = shape(number);
        Object object = objects.object(number);
        if (shape.isArray()) {
            fillArray(number, (Object[]) object, shape);
            return;
        }
        long offset = offset(number);
        for (Slot slot : shape.references) {
            Object base = slot.base(object);
            boolean seen = base != null && SundaImageAccess.isSeen(slot.access);
            int handle = seen ? follow(number, base, slot.heapOffset) : UNREAD;
            storeHandle(offset + slot.imageOffset, handle);
        }
    }

    private void fillArray(int number, Object[] array, SundaImageShape shape) {
        long data = data(number);
        int end = endElement(number);
        boolean seen = SundaImageAccess.isSeen(elementAccess(number, shape));
        for (int i = firstElement(number, shape); !seen && i < end; i++) {
            storeHandle(data + (long) Integer.BYTES * i, UNREAD);
        }
        for (int from = firstElement(number, shape); seen && from < end; from += Math.min(BATCH, end - from)) {
            int to = from + Math.min(BATCH, end - from);
            fetch(array, from, to);
            for (int i = from; i < to; i++) {
                int handle = follow(number, array, shape.heapBase + (long) shape.heapScale * i);
                storeHandle(data + (long) Integer.BYTES * i, handle);
            }
        }
    }

    /** A large table misses the cache for every object. In this short loop, those misses overlap. */
    private void fetch(Object[] array, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            Object element = array[i];
            if (element != null && !shapeOf(element).mayBeCopied) {
                sum += objects.touch(SundaImageObjects.hash(element));
            }
        }
        fetched += sum;
    }

    /** Takes an offset, not an address, as finding the handle may move the arena. */
    private void storeHandle(long offset, int handle) {
        UNSAFE.putInt(arena.address + offset, handle);
    }

    private void addTypeTests() {
        SundaImageShape[] shapes = layout.shapesById();
        typeTests = nextHandle();
        long offset = reserve((long) Long.BYTES * shapes.length);
        for (int id = 0; id < shapes.length; id++) {
            long tests = id == 0 || shapes[id] == null ? 0 : shapes[id].typeTests;
            UNSAFE.putLong(arena.address + offset + (long) Long.BYTES * id, tests);
        }
    }

    private int nextHandle() {
        return (int) (top / HANDLE_BYTES);
    }

    private long reserve(long bytes) {
        long offset = top;
        top += bytes;
        if (top > MOST_BYTES) {
            throw new SundaEngineRefusal("reaches more than 12 GB of objects");
        }
        arena.ensure(top);
        return offset;
    }
}
