package java.util.stream;

import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;

/** The lanes of {@code count}, {@code average}, {@code summaryStatistics} and the sum of doubles. */
abstract class SundaTotals extends SundaResultLane {
    long count;

    /** The empty array or statistics object in which the JDK would have collected. */
    static Object newContainer(TerminalOp<?, ?> terminal) {
        return SundaFields.<Supplier<?>>read(terminal, "val$supplier").get();
    }

    @Override
    void load(SundaWords words) {
        count = words.nextLong();
    }

    @Override
    void merge(SundaLane later) {
        count += ((SundaTotals) later).count;
    }

    static final class Count extends SundaTotals {
        @Override
        public void accept(int value) {
            count++;
        }

        @Override
        public void accept(long value) {
            count++;
        }

        @Override
        public void accept(double value) {
            count++;
        }

        @Override
        public void accept(Object value) {
            count++;
        }

        @Override
        SundaLane fresh() {
            return new Count();
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return count;
        }
    }

    static class LongSum extends SundaTotals {
        long sum;

        @Override
        public final void accept(int value) {
            accept((long) value);
        }

        @Override
        public void accept(long value) {
            count++;
            sum += value;
        }

        @Override
        SundaLane fresh() {
            return new LongSum();
        }

        @Override
        void load(SundaWords words) {
            super.load(words);
            sum = words.nextLong();
        }

        @Override
        void merge(SundaLane later) {
            super.merge(later);
            sum += ((LongSum) later).sum;
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return new long[] {count, sum};
        }
    }

    static final class LongStatistics extends LongSum {
        private long min;
        private long max;

        @Override
        public void accept(long value) {
            widen(value, value);
            super.accept(value);
        }

        private void widen(long low, long high) {
            min = count == 0 ? low : Math.min(min, low);
            max = count == 0 ? high : Math.max(max, high);
        }

        @Override
        SundaLane fresh() {
            return new LongStatistics();
        }

        @Override
        void load(SundaWords words) {
            super.load(words);
            min = words.nextLong();
            max = words.nextLong();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof LongStatistics other && other.count != 0) {
                widen(other.min, other.max);
                super.merge(other);
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            return terminal.inputShape() == StreamShape.INT_VALUE
                    ? new IntSummaryStatistics(count, (int) min, (int) max, sum)
                    : new LongSummaryStatistics(count, min, max, sum);
        }
    }

    /** Kahan summation. The JDK answers with the plain sum when infinities have turned the other into NaN. */
    static class DoubleSum extends SundaTotals {
        private static final int AVERAGE_LENGTH = 4;

        double sum;
        /** By how much {@link #sum} is too large. */
        double excess;
        double plainSum;

        @Override
        public void accept(double value) {
            count++;
            add(value);
            plainSum += value;
        }

        private void add(double value) {
            double corrected = value - excess;
            double rounded = sum + corrected;
            excess = (rounded - sum) - corrected;
            sum = rounded;
        }

        @Override
        SundaLane fresh() {
            return new DoubleSum();
        }

        @Override
        void load(SundaWords words) {
            super.load(words);
            sum = words.nextDouble();
            excess = words.nextDouble();
            plainSum = words.nextDouble();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof DoubleSum other && other.count != 0) {
                super.merge(other);
                add(other.sum);
                add(-other.excess);
                plainSum += other.plainSum;
            }
        }

        @Override
        Object result(TerminalOp<?, ?> terminal) {
            boolean average = ((double[]) newContainer(terminal)).length == AVERAGE_LENGTH;
            return average ? new double[] {sum - excess, 0, count, plainSum} : new double[] {sum - excess, 0, plainSum};
        }
    }

    static final class DoubleStatistics extends DoubleSum {
        private static final Unsafe UNSAFE = Unsafe.getUnsafe();
        private static final SundaFields FIELDS = SundaFields.of(DoubleSummaryStatistics.class);

        private double min;
        private double max;

        @Override
        public void accept(double value) {
            widen(value, value);
            super.accept(value);
        }

        private void widen(double low, double high) {
            min = count == 0 ? low : Math.min(min, low);
            max = count == 0 ? high : Math.max(max, high);
        }

        @Override
        SundaLane fresh() {
            return new DoubleStatistics();
        }

        @Override
        void load(SundaWords words) {
            super.load(words);
            min = words.nextDouble();
            max = words.nextDouble();
        }

        @Override
        void merge(SundaLane later) {
            if (later instanceof DoubleStatistics other && other.count != 0) {
                widen(other.min, other.max);
                super.merge(other);
            }
        }

        /** Sets the sums directly, as the constructor rejects the NaN that opposite infinities add up to. */
        @Override
        Object result(TerminalOp<?, ?> terminal) {
            Object statistics = new DoubleSummaryStatistics(count, min, max, Double.isNaN(min) ? min : 0);
            UNSAFE.putDouble(statistics, FIELDS.offset("sum", double.class), sum - excess);
            UNSAFE.putDouble(statistics, FIELDS.offset("simpleSum", double.class), plainSum);
            return statistics;
        }
    }
}
