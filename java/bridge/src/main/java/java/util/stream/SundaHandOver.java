package java.util.stream;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * The values of an offloaded prefix, as a source for the JDK's own collectors and stateful stages. Each split runs
 * the next window of items. At most one window waits for a thread, so memory stays bounded.
 */
class SundaHandOver<T, S extends Spliterator<T>> implements Spliterator<T> {
    private final SundaPlan plan;
    private final SundaHandOverWindow sizer;
    private final S empty;
    private long offset;
    private S window;
    private S queued;
    private boolean nextIsQueued = true;

    private SundaHandOver(SundaPlan plan, S empty) {
        this.plan = plan;
        this.sizer = plan.site.handOverWindow();
        this.empty = empty;
        this.window = empty;
        this.queued = empty;
    }

    @SuppressWarnings("unchecked")
    static Spliterator<Object> of(SundaPlan plan) {
        Spliterator<?> values = switch (SundaStages.shape(plan.stages)) {
            case INT_VALUE -> new Ints(plan);
            case LONG_VALUE -> new Longs(plan);
            case DOUBLE_VALUE -> new Doubles(plan);
            case REFERENCE -> new SundaHandOver<>(plan, Spliterators.emptySpliterator());
        };
        return (Spliterator<Object>) values;
    }

    /** A pipeline with no stages, which makes the same promises about order and size as the offloaded one. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    static PipelineHelper<Object> head(SundaPlan plan, Spliterator values) {
        int flags = SundaStages.pipeline(plan.stages).getStreamFlags();
        return switch (SundaStages.shape(plan.stages)) {
            case INT_VALUE -> new IntPipeline.Head(values, flags, true);
            case LONG_VALUE -> new LongPipeline.Head(values, flags, true);
            case DOUBLE_VALUE -> new DoublePipeline.Head(values, flags, true);
            case REFERENCE -> new ReferencePipeline.Head(values, flags, true);
        };
    }

    /** Returns the current window, after moving on to the next that has values, if it has none left. */
    @SuppressWarnings("unchecked")
    final S current() {
        while (window.estimateSize() == 0 && offset < plan.source.size) {
            window = empty;
            int count = (int) Math.min(sizer.items(plan), plan.source.size - offset);
            window = (S) SundaArrays.node(sizer.fill(plan, offset, count)).spliterator();
            offset += count;
            plan.statistics.handedOver += window.estimateSize();
        }
        return window;
    }

    /**
     * Gives away a whole window, but only half of the last, as the caller goes on with what is left here. The JDK's
     * tasks queue one prefix and work on the next, in turn, and come back to their queue only at the very end.
     */
    @Override
    @SuppressWarnings("unchecked")
    public final S trySplit() {
        boolean isQueued = nextIsQueued;
        nextIsQueued = !isQueued;
        if (isQueued && queued.estimateSize() > 0) {
            return empty;
        }
        S prefix = current();
        if (offset == plan.source.size) {
            return (S) prefix.trySplit();
        }
        queued = isQueued ? prefix : queued;
        window = empty;
        return prefix;
    }

    @Override
    public final boolean tryAdvance(Consumer<? super T> action) {
        return current().tryAdvance(action);
    }

    @Override
    public final long estimateSize() {
        return window.estimateSize() + plan.source.size - offset;
    }

    @Override
    public final int characteristics() {
        return SundaStages.isSized(plan.stages) ? ORDERED | SIZED | SUBSIZED : ORDERED;
    }

    private static final class Ints extends SundaHandOver<Integer, OfInt> implements OfInt {
        Ints(SundaPlan plan) {
            super(plan, Spliterators.emptyIntSpliterator());
        }

        @Override
        public boolean tryAdvance(IntConsumer action) {
            return current().tryAdvance(action);
        }
    }

    private static final class Longs extends SundaHandOver<Long, OfLong> implements OfLong {
        Longs(SundaPlan plan) {
            super(plan, Spliterators.emptyLongSpliterator());
        }

        @Override
        public boolean tryAdvance(LongConsumer action) {
            return current().tryAdvance(action);
        }
    }

    private static final class Doubles extends SundaHandOver<Double, OfDouble> implements OfDouble {
        Doubles(SundaPlan plan) {
            super(plan, Spliterators.emptyDoubleSpliterator());
        }

        @Override
        public boolean tryAdvance(DoubleConsumer action) {
            return current().tryAdvance(action);
        }
    }
}
