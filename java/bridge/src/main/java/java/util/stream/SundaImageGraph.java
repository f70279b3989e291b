package java.util.stream;

import static java.util.stream.SundaImageArena.ARRAY_HEADER_BYTES;

import java.util.stream.SundaEngineProgram.Input;

/** The objects that an image holds, and where in its arena they lie. Object 0 of the first part is the statics. */
final class SundaImageGraph {
    /** Those that it was built or last refreshed for. */
    SundaEngineRoots roots;
    final SundaImageLayout layout;
    final SundaImageUses uses;
    final SundaImageTarget target;
    /** It has an array that an image for another kind of device would hold differently. Any thread may set this. */
    boolean dependsOnDevice;
    /** By root: its handle, and the offset of its element 0 if that is in the arena. */
    final int[] rootHandles;
    final long[] rootData;

    // The builder sets the rest, once the search is over.
    /** In the order of the arena. */
    SundaImagePart[] parts;
    SundaImageOutside outside;
    long address;
    long bytes;
    int typeTests;
    /** Over all parts. */
    long objectCount;
    long linkCount;
    int flags;

    SundaImageGraph(SundaEngineRoots roots, int[] touched, SundaImageTarget target) {
        this.target = target;
        this.roots = roots;
        layout = roots.program.layout;
        uses = new SundaImageUses(roots, touched);
        rootHandles = new int[roots.objects.length];
        rootData = new long[roots.objects.length];
    }

    /** Whether the objects in the arena were found from the same roots as these. */
    boolean hasRoots(SundaEngineRoots others) {
        if (others.program != roots.program || !uses.match(others)) {
            return false;
        }
        for (Input input : roots.program.inputs) {
            if (input.part == Input.HANDLE && others.objects[input.root] != roots.objects[input.root]) {
                return false;
            }
        }
        return true;
    }

    /** Whether some object has one of these flags of {@link SundaImagePart}. */
    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    SundaImagePart partOf(int number) {
        return parts[SundaImagePart.partOf(number)];
    }

    int handle(int number) {
        return number == 0 ? 0 : partOf(number).handle(SundaImagePart.indexOf(number));
    }

    /** The last object that starts at or before the offset, or else null. */
    Object objectAt(long offset) {
        int low = 0;
        for (int size = parts.length; size > 1; size -= size / 2) {
            low += parts[low + size / 2].start <= offset ? size / 2 : 0;
        }
        return parts[low].objectAt(offset);
    }

    SundaImageShape shape(SundaImagePart part, int object) {
        return layout.shapesById()[part.classId(object)];
    }

    boolean suits(SundaImageTarget other) {
        return other.kept == target.kept && (other.isGpu == target.isGpu || !dependsOnDevice);
    }

    /** Whether an array that only handles lead to is better off in the arena. */
    boolean isSmall(int kind, int length) {
        long arrayBytes = (long) length * SundaImageKind.size(kind);
        if (layout.elementAccess[kind] != SundaImageAccess.READ || target.kept != null) {
            return arrayBytes <= SundaImageTarget.SMALL_BYTES;
        }
        if (arrayBytes <= SundaImageTarget.SMALL_READ_BYTES || arrayBytes > SundaImageTarget.SMALL_GPU_READ_BYTES) {
            return arrayBytes <= SundaImageTarget.SMALL_READ_BYTES;
        }
        if (!dependsOnDevice) {
            dependsOnDevice = true;
        }
        return target.isGpu;
    }

    /** Whether an instance may be in the image more than once. An object's length is 0. */
    boolean mayCopy(SundaImageShape shape, int length) {
        return shape.mayBeCopied && (length == 0 || isSmall(shape.element, length));
    }

    /** What the kernel does to the elements of an array. */
    int elementAccess(SundaImagePart part, int array, int kind) {
        return isUse(part, array) ? uses.access[array - 1] : layout.elementAccess[kind];
    }

    /** Of an array with elements in the arena: the offset of element 0, which need not be one of them. */
    long data(SundaImagePart part, int array, int kind) {
        long skipped = isUse(part, array) ? (long) uses.begin[array - 1] * SundaImageKind.size(kind) : 0;
        return part.offset(array) + ARRAY_HEADER_BYTES - skipped;
    }

    boolean isUse(SundaImagePart part, int array) {
        return part.index == 0 && array <= uses.count;
    }
}
