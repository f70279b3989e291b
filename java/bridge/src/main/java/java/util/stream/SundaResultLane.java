package java.util.stream;

import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.function.Supplier;

/** A lane that does all the work of one of the JDK's terminal operations. */
abstract class SundaResultLane extends SundaLane {
    /** What the operation's {@code evaluateParallel} would return, once this lane has seen every value. */
    abstract Object result(TerminalOp<?, ?> terminal);

    /** Returns an empty lane, or null for an operation that needs its values on the JVM. */
    static SundaResultLane of(TerminalOp<?, ?> terminal) {
        Class<?> family = terminal.getClass().getNestHost();
        if (family == ForEachOps.class) {
            boolean ordered = terminal.getOpFlags() == 0;
            return ordered ? null : new SundaForEach(terminal.inputShape(), SundaFields.read(terminal, "consumer"));
        } else if (family == MatchOps.class) {
            Object sink = SundaFields.<Supplier<?>>read(terminal, "sinkSupplier").get();
            return new SundaMatch(SundaFields.read(sink, "val$predicate"), SundaFields.read(terminal, "matchKind"));
        } else if (family == FindOps.class) {
            return new SundaFind();
        }
        return family == ReduceOps.class ? reduction(terminal) : null;
    }

    /** Whether this is {@code count}: the one reduction that has no function of its own. */
    static boolean isCount(TerminalOp<?, ?> terminal) {
        Class<?> type = terminal.getClass();
        return type.getNestHost() == ReduceOps.class && SundaFields.of(type).interfaceOffsets().length == 0;
    }

    private static SundaResultLane reduction(TerminalOp<?, ?> terminal) {
        if (isCount(terminal)) {
            return new SundaTotals.Count();
        } else if (SundaFields.has(terminal, "val$identity")) {
            Number identity = SundaFields.read(terminal, "val$identity");
            return switch (terminal.inputShape()) {
                case INT_VALUE -> new SundaSeededFold.OfInt(identity.intValue(), operatorOf(terminal));
                case LONG_VALUE -> new SundaSeededFold.OfLong(identity.longValue(), operatorOf(terminal));
                default -> new SundaSeededFold.OfDouble(identity.doubleValue(), operatorOf(terminal));
            };
        } else if (SundaFields.has(terminal, "val$operator")) {
            return switch (terminal.inputShape()) {
                case INT_VALUE -> new SundaFold.OfInt(operatorOf(terminal));
                case LONG_VALUE -> new SundaFold.OfLong(operatorOf(terminal));
                case DOUBLE_VALUE -> new SundaFold.OfDouble(operatorOf(terminal));
                case REFERENCE -> new SundaFold.OfRef(operatorOf(terminal));
            };
        } else if (SundaFields.has(terminal, "val$seed")) {
            return new SundaSeededFold.OfRef(SundaFields.read(terminal, "val$seed"),
                    SundaFields.read(terminal, "val$reducer"), SundaFields.read(terminal, "val$combiner"));
        }
        return terminal.inputShape() == StreamShape.REFERENCE ? null : totals(terminal);
    }

    private static <T> T operatorOf(TerminalOp<?, ?> terminal) {
        return SundaFields.read(terminal, "val$operator");
    }

    /** The primitive streams write their sums, averages and statistics as {@code collect} with their own lambdas. */
    private static SundaResultLane totals(TerminalOp<?, ?> terminal) {
        Class<?> author = SundaFields.read(terminal, "val$accumulator").getClass().getNestHost();
        if (author != IntPipeline.class && author != LongPipeline.class && author != DoublePipeline.class) {
            return null;
        }
        Object container = SundaTotals.newContainer(terminal);
        if (container instanceof long[]) {
            return new SundaTotals.LongSum();
        } else if (container instanceof double[]) {
            return new SundaTotals.DoubleSum();
        } else if (container instanceof IntSummaryStatistics || container instanceof LongSummaryStatistics) {
            return new SundaTotals.LongStatistics();
        }
        return container instanceof DoubleSummaryStatistics ? new SundaTotals.DoubleStatistics() : null;
    }
}
