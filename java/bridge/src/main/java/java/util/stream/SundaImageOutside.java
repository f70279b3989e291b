package java.util.stream;

import java.lang.reflect.Array;

/** The primitive arrays of an image whose elements are not in the arena. Native code pins or copies them. */
final class SundaImageOutside {
    private static final int WORDS = 5;

    final int count;
    final Object[] arrays;
    /** For each array, the members of an {@code OutsideArray}. */
    final int[] descriptions;

    /** The arrays that are on the device already, or null. */
    private final SundaScopeArrays kept;

    SundaImageOutside(int count, SundaScopeArrays kept) {
        this.count = count;
        this.kept = kept;
        arrays = new Object[count];
        descriptions = new int[WORDS * count];
    }

    /**
     * @param use its index among the program's arrays, or -1
     * @param header the handle of its header, or 0 if no handle leads to it
     */
    void set(int index, Object array, int kind, int use, int header) {
        int at = WORDS * index;
        arrays[index] = array;
        descriptions[at] = kind;
        descriptions[at + 1] = Array.getLength(array);
        descriptions[at + 2] = use;
        descriptions[at + 3] = header;
        descriptions[at + 4] = kept == null ? -1 : kept.numberOf(array);
    }
}
