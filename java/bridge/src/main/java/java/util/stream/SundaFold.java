package java.util.stream;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The lanes of {@code reduce}. The compiler finds out whether an operator commutes from the exact form of
 * {@code accept}. Those with an identity are in {@link SundaSeededFold}.
 */
abstract class SundaFold extends SundaResultLane {
    boolean present;

    @Override
    final boolean isOrdered() {
        return true;
    }

    static class OfInt extends SundaFold {
        final IntBinaryOperator operator;
        int value;

        OfInt(IntBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(int next) {
            fold(next);
        }

        private void fold(int next) {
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
                fold(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? OptionalInt.of(value) : OptionalInt.empty();
        }
    }

    static class OfLong extends SundaFold {
        final LongBinaryOperator operator;
        long value;

        OfLong(LongBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(long next) {
            fold(next);
        }

        private void fold(long next) {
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
                fold(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? OptionalLong.of(value) : OptionalLong.empty();
        }
    }

    static class OfDouble extends SundaFold {
        final DoubleBinaryOperator operator;
        double value;

        OfDouble(DoubleBinaryOperator operator) {
            this.operator = operator;
        }

        @Override
        public void accept(double next) {
            fold(next);
        }

        private void fold(double next) {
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
                fold(other.value);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return present ? OptionalDouble.of(value) : OptionalDouble.empty();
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
            return present ? Optional.of(value) : Optional.empty();
        }
    }
}
