package java.util.stream;

import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The lanes of {@code reduce} with an identity. As in the JDK, each starts from that, so that every value passes
 * through the operator: {@code reduce(0, (m, v) -> max(m, abs(v)))} relies on it.
 */
final class SundaSeededFold {
    private SundaSeededFold() {
    }

    static final class OfInt extends SundaFold.OfInt {
        private final int identity;

        OfInt(int identity, IntBinaryOperator operator) {
            super(operator);
            this.identity = identity;
        }

        @Override
        public void accept(int next) {
            value = operator.applyAsInt(present ? value : identity, next);
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new SundaSeededFold.OfInt(identity, operator);
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? value : identity;
        }
    }

    static final class OfLong extends SundaFold.OfLong {
        private final long identity;

        OfLong(long identity, LongBinaryOperator operator) {
            super(operator);
            this.identity = identity;
        }

        @Override
        public void accept(long next) {
            value = operator.applyAsLong(present ? value : identity, next);
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new SundaSeededFold.OfLong(identity, operator);
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? value : identity;
        }
    }

    static final class OfDouble extends SundaFold.OfDouble {
        private final double identity;

        OfDouble(double identity, DoubleBinaryOperator operator) {
            super(operator);
            this.identity = identity;
        }

        @Override
        public void accept(double next) {
            value = operator.applyAsDouble(present ? value : identity, next);
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new SundaSeededFold.OfDouble(identity, operator);
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? value : identity;
        }
    }

    static final class OfRef extends SundaFold {
        private final Object identity;
        private final BiFunction<Object, Object, Object> accumulator;
        private final BinaryOperator<Object> combiner;
        private Object value;

        OfRef(Object identity, BiFunction<Object, Object, Object> accumulator, BinaryOperator<Object> combiner) {
            this.identity = identity;
            this.accumulator = accumulator;
            this.combiner = combiner;
        }

        @Override
        public void accept(Object next) {
            value = accumulator.apply(present ? value : identity, next);
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new SundaSeededFold.OfRef(identity, accumulator, combiner);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextReference();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof SundaSeededFold.OfRef other && other.present) {
                value = present ? combiner.apply(value, other.value) : other.value;
                present = true;
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? value : identity;
        }
    }
}
