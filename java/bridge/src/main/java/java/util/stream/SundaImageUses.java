package java.util.stream;

import static java.util.stream.SundaImageKind.REFERENCE;

import java.lang.reflect.Array;
import java.util.stream.SundaEngineProgram.ArrayUse;

/** How one image holds the arrays that its kernel reaches through roots. Use k is object k + 1 of the first part. */
final class SundaImageUses {
    final int count;
    /** What the kernel does to each, and the elements that are in the arena. */
    final int[] access;
    final int[] begin;
    final int[] end;

    private final ArrayUse[] uses;
    private final int[] handleAccess;
    private final Object[] arrays;
    /** A bit for each kind of element among them. */
    private int kinds;
    /** Whether a handle leads to it. */
    private final boolean[] reached;
    /** Its index among the outside arrays, if nothing in the arena depends on which array it is; or -1. */
    private final int[] replaceable;

    /**
     * Of an array that only its root leads to, the arena gets the part that the round can touch. If that is most of
     * it, it gets all, so that the image serves later rounds too.
     */
    SundaImageUses(SundaEngineRoots roots, int[] touched) {
        uses = roots.program.arrays;
        handleAccess = roots.program.layout.elementAccess;
        count = uses.length;
        access = new int[count];
        begin = new int[count];
        end = new int[count];
        arrays = new Object[count];
        reached = new boolean[count];
        replaceable = new int[count];
        for (int use = 0; use < count; use++) {
            int sharedAccess = uses[use].shared ? handleAccess[uses[use].kind] : 0;
            arrays[use] = roots.objects[uses[use].root];
            access[use] = uses[use].access | sharedAccess;
            kinds |= 1 << uses[use].kind;
            if (isInArena(uses[use].kind, access[use])) {
                boolean whole = sharedAccess != 0 || SundaImageAccess.isAtomic(access[use])
                        || touched[2 * use + 1] - touched[2 * use] > Array.getLength(arrays[use]) / 2;
                begin[use] = whole ? 0 : touched[2 * use];
                end[use] = whole ? Array.getLength(arrays[use]) : touched[2 * use + 1];
            }
        }
    }

    /** Whether the elements of an array belong in the arena, however many they are. */
    static boolean isInArena(int kind, int access) {
        return kind == REFERENCE || SundaImageAccess.isAtomic(access);
    }

    Object array(int use) {
        return arrays[use];
    }

    /** Returns -1 for an array that is no use. */
    int find(Object array, int kind) {
        for (int use = (kinds >>> kind & 1) == 0 ? count : 0; use < count; use++) {
            if (arrays[use] == array) {
                return use;
            }
        }
        return -1;
    }

    /** Any thread of the search may. */
    void markReached(int use) {
        if (!reached[use]) {
            reached[use] = true;
        }
    }

    /** After the search. False if handles lead to more of an array than the image has; the next one will have it. */
    boolean suffice() {
        boolean suffice = true;
        for (int use = 0; use < count; use++) {
            int kind = uses[use].kind;
            boolean isWhole = begin[use] == 0 && end[use] == Array.getLength(arrays[use]);
            if (reached[use] && handleAccess[kind] != 0 && isInArena(kind, neededAccess(use))
                    && !(isWhole && access[use] == neededAccess(use))) {
                uses[use].shared = true;
                suffice = false;
            }
        }
        return suffice;
    }

    int outsideCount() {
        int outside = 0;
        for (int use = 0; use < count; use++) {
            outside += isInArena(uses[use].kind, neededAccess(use)) ? 0 : 1;
        }
        return outside;
    }

    /** Makes those that are not in the arena the first of the outside arrays. */
    void describe(SundaImageOutside outside, SundaImagePart first) {
        int index = 0;
        for (int use = 0; use < count; use++) {
            boolean isOutside = !isInArena(uses[use].kind, neededAccess(use));
            replaceable[use] = isOutside && !reached[use] ? index : -1;
            if (isOutside) {
                outside.set(index++, arrays[use], uses[use].kind, use, reached[use] ? first.handle(use + 1) : 0);
            }
        }
    }

    /** Whether these roots have the same arrays, as far as the arena depends on them. */
    boolean match(SundaEngineRoots roots) {
        for (int use = 0; use < count; use++) {
            if (replaceable[use] < 0 && roots.objects[uses[use].root] != arrays[use]) {
                return false;
            }
        }
        return true;
    }

    /** Whether all the elements that a round may touch, and that belong in the arena, are there. */
    boolean cover(int[] touched) {
        for (int use = 0; use < count; use++) {
            if (isInArena(uses[use].kind, access[use])
                    && (touched[2 * use] < begin[use] || touched[2 * use + 1] > end[use])) {
                return false;
            }
        }
        return true;
    }

    /** Takes the arrays of roots that match. Returns a bit for each kind of element among those that are new. */
    int replace(SundaEngineRoots roots, SundaImageOutside outside, SundaImagePart first) {
        int newKinds = 0;
        for (int use = 0; use < count; use++) {
            Object array = roots.objects[uses[use].root];
            if (array != arrays[use]) {
                arrays[use] = array;
                first.objects[use + 1] = array;
                outside.set(replaceable[use], array, uses[use].kind, use, 0);
                newKinds |= 1 << uses[use].kind;
            }
        }
        return newKinds;
    }

    private int neededAccess(int use) {
        return access[use] | (reached[use] ? handleAccess[uses[use].kind] : 0);
    }
}
