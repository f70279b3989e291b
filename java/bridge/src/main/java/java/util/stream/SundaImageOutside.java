package java.util.stream;

import java.util.Arrays;

/** The primitive arrays of an image whose elements are not in the arena. Native code pins or copies them. */
final class SundaImageOutside {
    private static final int WORDS = 5;
    private static final int FIRST_ROOM = 8;

    Object[] arrays = new Object[FIRST_ROOM];
    /** For each array, the members of an {@code OutsideArray}. */
    int[] descriptions = new int[WORDS * FIRST_ROOM];
    int count;
    /** The arrays that are on the device already, or null. */
    final SundaScopeArrays kept;

    SundaImageOutside(SundaScopeArrays kept) {
        this.kept = kept;
    }

    /**
     * @param use its index among the program's arrays, or -1
     * @param header the handle of its header, or 0 if no handle leads to it
     */
    void add(Object array, int kind, int length, int use, int header) {
        if (count == arrays.length) {
            descriptions = Arrays.copyOf(descriptions, 2 * WORDS * count);
            arrays = Arrays.copyOf(arrays, 2 * count);
        }
        int at = WORDS * count;
        descriptions[at] = kind;
        descriptions[at + 2] = use;
        descriptions[at + 3] = header;
        replace(count++, array, length);
    }

    /** Puts another array of the same kind in an array's place. */
    void replace(int index, Object array, int length) {
        arrays[index] = array;
        descriptions[WORDS * index + 1] = length;
        descriptions[WORDS * index + 4] = kept == null ? -1 : kept.numberOf(array);
    }
}
