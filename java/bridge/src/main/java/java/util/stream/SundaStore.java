package java.util.stream;

/** A lane that stores each item's value in the item's own element of an array. */
class SundaStore extends SundaLane {
    final Object values;
    /** The index of the item that has element 0. */
    final long origin;

    SundaStore(Object values, long origin) {
        this.values = values;
        this.origin = origin;
    }

    @Override
    public final void accept(int value) {
        ((int[]) values)[claim()] = value;
    }

    @Override
    public final void accept(long value) {
        ((long[]) values)[claim()] = value;
    }

    @Override
    public final void accept(double value) {
        ((double[]) values)[claim()] = value;
    }

    @Override
    public final void accept(Object value) {
        ((Object[]) values)[claim()] = value;
    }

    /** Returns the current item's element. */
    int claim() {
        return (int) (index - origin);
    }

    @Override
    SundaLane fresh() {
        return new SundaStore(values, origin);
    }

    /** For items that may have no value: it also marks the elements that were stored. */
    static final class Sparse extends SundaStore {
        private final boolean[] stored;

        Sparse(Object values, long origin, boolean[] stored) {
            super(values, origin);
            this.stored = stored;
        }

        @Override
        int claim() {
            int element = super.claim();
            stored[element] = true;
            return element;
        }

        @Override
        SundaLane fresh() {
            return new Sparse(values, origin, stored);
        }
    }
}
