package java.util.stream;

/**
 * A terminal operation's state for some of the items. The {@code accept} methods are compiled for the device.
 *
 * <p>Final fields are shared with the job's prototype. The other fields, but for {@link #index}, are carried from
 * item to item. They are all zero in a lane that has seen no value, and such a lane is neutral in {@link #merge}.
 */
abstract class SundaLane extends SundaSink {
    /** The current item. Once the lane is handed in, its key: the last item that it covers. */
    long index;

    /** Returns a lane with the same final fields, which has seen no value. */
    abstract SundaLane fresh();

    /** Sets each carried field from the next word: superclass first, in the order of declaration. */
    void load(SundaWords words) {
    }

    /** Adds the values of a lane of the same class. If {@link #isOrdered}, they come after this one's. */
    void merge(SundaLane later) {
    }

    /** Whether lanes must be merged in the order of their items. */
    boolean isOrdered() {
        return false;
    }

    /** Whether the result can be known before all items have run. */
    boolean isSearch() {
        return false;
    }

    /** For a search, the least index from which items can no longer change the result. */
    long horizon() {
        return Long.MAX_VALUE;
    }
}
