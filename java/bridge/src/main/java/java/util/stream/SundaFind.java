package java.util.stream;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The lane of {@code findFirst} and {@code findAny}: it keeps the value of its least item. */
final class SundaFind extends SundaResultLane {
    private boolean found;
    private long item;
    private long bits;
    private Object reference;

    @Override
    public void accept(int value) {
        offer(index, value, null);
    }

    @Override
    public void accept(long value) {
        offer(index, value, null);
    }

    @Override
    public void accept(double value) {
        offer(index, Double.doubleToRawLongBits(value), null);
    }

    @Override
    public void accept(Object value) {
        offer(index, 0, value);
    }

    private void offer(long newItem, long newBits, Object newReference) {
        if (!found || newItem < item) {
            found = true;
            item = newItem;
            bits = newBits;
            reference = newReference;
        }
    }

    @Override
    SundaLane fresh() {
        return new SundaFind();
    }

    @Override
    void load(SundaWords words) {
        found = words.nextBoolean();
        item = words.nextLong();
        bits = words.nextLong();
        reference = words.nextReference();
    }

    @Override
    void merge(SundaLane later) {
        if (later instanceof SundaFind other && other.found) {
            offer(other.item, other.bits, other.reference);
        }
    }

    @Override
    boolean isSearch() {
        return true;
    }

    @Override
    long horizon() {
        return found ? item : Long.MAX_VALUE;
    }

    @Override
    Object result(TerminalOp<?, ?> terminal) {
        return switch (terminal.inputShape()) {
            case INT_VALUE -> found ? OptionalInt.of((int) bits) : OptionalInt.empty();
            case LONG_VALUE -> found ? OptionalLong.of(bits) : OptionalLong.empty();
            case DOUBLE_VALUE -> found ? OptionalDouble.of(Double.longBitsToDouble(bits)) : OptionalDouble.empty();
            case REFERENCE -> found ? Optional.of(reference) : Optional.empty();
        };
    }
}
