package java.util.stream;

import java.lang.reflect.Array;
import java.util.stream.SundaEngineProgram.ArrayUse;
import java.util.stream.SundaEngineProgram.Input;
import java.util.stream.SundaImageShape.Slot;
import jdk.internal.misc.Unsafe;

/** Brings an image of an earlier round up to date, in parallel, if its objects are still linked as they were. */
final class SundaImageRefresh {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Links, or words of the arena, that are worth waking another thread for. */
    private static final long LEAST_PARALLEL = 1 << 15;

    private final SundaImageBuilder image;
    private volatile boolean hasChanged;

    SundaImageRefresh(SundaImageBuilder image) {
        this.image = image;
    }

    /** Whether the objects in an image's arena were found from the same roots as these. */
    static boolean hasRoots(SundaImageBuilder image, SundaEngineRoots roots) {
        if (roots.program != image.roots.program) {
            return false;
        }
        ArrayUse[] uses = roots.program.arrays;
        for (int use = 0; use < uses.length; use++) {
            if (image.replaceable[use] < 0 && roots.objects[uses[use].root] != image.roots.objects[uses[use].root]) {
                return false;
            }
        }
        for (Input input : roots.program.inputs) {
            if (input.part == Input.HANDLE && roots.objects[input.root] != image.roots.objects[input.root]) {
                return false;
            }
        }
        return true;
    }

    /** False if the image must be built anew, and is fit for nothing else. */
    boolean run(SundaEngineRoots roots, int[] touched, SundaScopeArrays kept) {
        long words = image.size() / SundaImageArena.HANDLE_BYTES;
        if (!hasRoots(image, roots) || kept != image.outside.kept || !takeArrays(roots, touched)
                || !staticLinksHold()) {
            return false;
        }
        if (image.links.count + (image.hasValues ? words : 0) < LEAST_PARALLEL) {
            refresh(0, words, words);
        } else {
            new SundaRangeTask(0, words) {
                @Override
                void run(long from, long to) {
                    refresh(from, to, words);
                }
            }.invokeAll();
        }
        return !hasChanged;
    }

    /** False if one of the new arrays is in the image already, as something else. */
    private boolean takeArrays(SundaEngineRoots roots, int[] touched) {
        ArrayUse[] uses = roots.program.arrays;
        for (int use = 0; use < uses.length; use++) {
            image.objects.replace(use + 1, image.replaceable[use] < 0 ? roots.objects[uses[use].root] : null);
        }
        for (int use = 0; use < uses.length; use++) {
            Object array = roots.objects[uses[use].root];
            if (image.replaceable[use] < 0 ? !image.covers(use, touched) : image.objects.contains(array)) {
                return false;
            }
        }
        for (int use = 0; use < uses.length; use++) {
            if (image.replaceable[use] >= 0) {
                Object array = roots.objects[uses[use].root];
                image.objects.replace(use + 1, array);
                image.outside.replace(image.replaceable[use], array, Array.getLength(array));
            }
        }
        image.roots = roots;
        return true;
    }

    /** Only the references in objects are among the image's links. */
    private boolean staticLinksHold() {
        for (Slot slot : image.shape(0).references) {
            int handle = UNSAFE.getInt(image.address() + image.offset(0) + slot.imageOffset);
            if (handle == SundaImageArena.UNREAD) {
                continue;
            }
            Object base = slot.base(null);
            Object sent = image.objects.object(image.objects.numberAt(handle));
            if (base == null || UNSAFE.getReference(base, slot.heapOffset) != sent) {
                return false;
            }
        }
        return true;
    }

    private void copyValues(int number) {
        SundaImageShape shape = image.shape(number);
        long address = image.address() + image.offset(number);
        if (!shape.isArray()) {
            shape.copyFields(image.objects.object(number), address);
        } else if (shape.element != SundaImageKind.REFERENCE && image.elementAccess(number, shape) != 0) {
            shape.copyElements(image.objects.object(number), image.firstElement(number, shape),
                    image.endElement(number), address + SundaImageArena.ARRAY_HEADER_BYTES);
        }
    }

    /** Deals with the objects that start at these words of the arena, and with a like share of the links. */
    private void refresh(long from, long to, long words) {
        double linksPerWord = (double) image.links.count / words;
        long lastLink = to == words ? image.links.count : (long) (to * linksPerWord);
        if (hasChanged || !image.links.hold(image.objects, (long) (from * linksPerWord), lastLink)) {
            hasChanged = true;
            return;
        }
        SundaImageObjects objects = image.objects;
        for (int number = objects.numberAt(from);
                image.hasValues && number < objects.count && objects.handle(number) < to; number++) {
            if (objects.handle(number) >= from) {
                copyValues(number);
            }
        }
    }
}
