package java.util.stream;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** The lane of {@code forEach}. Only the action of the stream's shape is set. */
final class SundaForEach extends SundaResultLane {
    private final IntConsumer onInt;
    private final LongConsumer onLong;
    private final DoubleConsumer onDouble;
    private final Consumer<Object> onObject;
    private final StreamShape shape;
    private final Object action;

    @SuppressWarnings("unchecked")
    SundaForEach(StreamShape shape, Object action) {
        this.shape = shape;
        this.action = action;
        onInt = shape == StreamShape.INT_VALUE ? (IntConsumer) action : null;
        onLong = shape == StreamShape.LONG_VALUE ? (LongConsumer) action : null;
        onDouble = shape == StreamShape.DOUBLE_VALUE ? (DoubleConsumer) action : null;
        onObject = shape == StreamShape.REFERENCE ? (Consumer<Object>) action : null;
    }

    @Override
    public void accept(int value) {
        onInt.accept(value);
    }

    @Override
    public void accept(long value) {
        onLong.accept(value);
    }

    @Override
    public void accept(double value) {
        onDouble.accept(value);
    }

    @Override
    public void accept(Object value) {
        onObject.accept(value);
    }

    @Override
    SundaLane fresh() {
        return new SundaForEach(shape, action);
    }

    @Override
    Object result(TerminalOp<?, ?> terminal) {
        return null;
    }
}
