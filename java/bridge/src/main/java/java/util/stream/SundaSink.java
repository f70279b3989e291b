package java.util.stream;

import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * The end of a chain of sinks, for a stream of any shape. A subclass overrides the method of its shape.
 * The consumer interfaces are here because {@code mapMulti} casts its downstream sink to them.
 */
abstract class SundaSink implements Sink<Object>, IntConsumer, LongConsumer, DoubleConsumer {
    @Override
    public void accept(int value) {
        throw wrongShape();
    }

    @Override
    public void accept(long value) {
        throw wrongShape();
    }

    @Override
    public void accept(double value) {
        throw wrongShape();
    }

    @Override
    public void accept(Object value) {
        throw wrongShape();
    }

    private static IllegalStateException wrongShape() {
        return new IllegalStateException("called wrong accept method");
    }
}
