package java.util.stream;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The lanes of {@code reduce}. The compiler finds out whether an operator commutes from the exact form of
 * {@code accept}. An identity is applied once, to the result.
 */
abstract class SundaFold extends SundaResultLane {
    boolean present;

    @Override
    final boolean isOrdered() {
        return true;
    }

    static final class OfInt extends SundaFold {
        private final IntBinaryOperator operator;
        private int value;

        OfInt(IntBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(int next) {
            value = present ? operator.applyAsInt(value, next) : next;
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new OfInt(operator);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextInt();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof OfInt other && other.present) {
                accept(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            if (!SundaFields.has(terminal, "val$identity")) {
                return present ? OptionalInt.of(value) : OptionalInt.empty();
            }
            Integer identity = SundaFields.read(terminal, "val$identity");
            return present ? operator.applyAsInt(identity, value) : identity;
        }
    }

    static final class OfLong extends SundaFold {
        private final LongBinaryOperator operator;
        private long value;

        OfLong(LongBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(long next) {
            value = present ? operator.applyAsLong(value, next) : next;
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new OfLong(operator);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextLong();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof OfLong other && other.present) {
                accept(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            if (!SundaFields.has(terminal, "val$identity")) {
                return present ? OptionalLong.of(value) : OptionalLong.empty();
            }
            Long identity = SundaFields.read(terminal, "val$identity");
            return present ? operator.applyAsLong(identity, value) : identity;
        }
    }

    static final class OfDouble extends SundaFold {
        private final DoubleBinaryOperator operator;
        private double value;

        OfDouble(DoubleBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(double next) {
            value = present ? operator.applyAsDouble(value, next) : next;
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new OfDouble(operator);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextDouble();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof OfDouble other && other.present) {
                accept(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            if (!SundaFields.has(terminal, "val$identity")) {
                return present ? OptionalDouble.of(value) : OptionalDouble.empty();
            }
            Double identity = SundaFields.read(terminal, "val$identity");
            return present ? operator.applyAsDouble(identity, value) : identity;
        }
    }

    static final class OfRef extends SundaFold {
        private final BinaryOperator<Object> operator;
        private Object value;

        OfRef(BinaryOperator<Object> operator) {
            this.operator = operator;
        }

        @Override
        public void accept(Object next) {
            value = present ? operator.apply(value, next) : next;
            present = true;
        }

        @Override
        SundaLane fresh() {
            return new OfRef(operator);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextReference();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof OfRef other && other.present) {
                accept(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            if (!SundaFields.has(terminal, "val$seed")) {
                return present ? Optional.of(value) : Optional.empty();
            }
            Object identity = SundaFields.read(terminal, "val$seed");
            return present ? operator.apply(identity, value) : identity;
        }
    }

    /** For the form whose result has another type than the values, so that only the identity can start a lane. */
    static final class Accumulating extends SundaFold {
        private final Object identity;
        private final BiFunction<Object, Object, Object> accumulator;
        private final BinaryOperator<Object> combiner;
        private Object value;

        Accumulating(Object identity, BiFunction<Object, Object, Object> accumulator, BinaryOperator<Object> combiner) {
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
            return new Accumulating(identity, accumulator, combiner);
        }

        @Override
        void load(SundaWords words) {
            present = words.nextBoolean();
            value = words.nextReference();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof Accumulating other && other.present) {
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
