package java.util.stream;

import java.util.Spliterator;
import java.util.function.IntFunction;

/** The kinds of {@link SundaCall}. */
final class SundaCalls {
    private SundaCalls() {
    }

    /** Lanes that keep one value for each item cannot serve stages that emit several, or emit without end. */
    private static void refuseExpansion(PipelineHelper<Object> stages, String consumer) {
        if (SundaStages.expands(stages)) {
            throw new SundaRefusal("has a flatMap or mapMulti before " + consumer);
        }
    }

    private static void prepareHandOver(PipelineHelper<Object> stages, String consumer) {
        if (SundaStages.isEmpty(stages)) {
            throw new SundaRefusal("has no stage to offload before " + consumer);
        }
        refuseExpansion(stages, consumer);
    }

    private static Object handOver(SundaCall call, SundaPlan plan) {
        SundaScope.standAside();
        long start = System.nanoTime();
        Spliterator<Object> values = SundaHandOver.of(plan);
        Object result = call.stock(SundaHandOver.head(plan, values), values);
        if (!SundaSettings.get().isForced() && !SundaSettings.get().require) {
            SundaHandOverCosts costs = plan.site.handOverCosts;
            costs = costs != null ? costs : new SundaHandOverCosts();
            costs.handedOver(plan.source.size, System.nanoTime() - start, plan.statistics.isOffloaded());
            plan.site.handOverCosts = costs;
        }
        return result;
    }

    /** Any terminal operation but {@code toArray} and {@code toList}. */
    static final class Terminal extends SundaCall {
        private final TerminalOp<Object, ?> terminal;
        private SundaResultLane prototype;

        Terminal(TerminalOp<Object, ?> terminal) {
            this.terminal = terminal;
        }

        @Override
        Object operation() {
            return terminal;
        }

        @Override
        Object stock(PipelineHelper<Object> stages, Spliterator<Object> elements) {
            return terminal.evaluateParallel(stages, elements);
        }

        @Override
        boolean readsElements(PipelineHelper<Object> stages) {
            return !SundaStages.isSized(stages) || !SundaResultLane.isCount(terminal);
        }

        @Override
        void prepare(PipelineHelper<Object> stages) {
            if (!readsElements(stages)) {
                throw new SundaRefusal("counts a stream of known size");
            }
            prototype = SundaResultLane.of(terminal);
            if (prototype == null) {
                prepareHandOver(stages, "a collector or forEachOrdered");
            } else if (prototype.isSearch()) {
                refuseExpansion(stages, "a search");
            }
        }

        @Override
        Object offload(SundaPlan plan) {
            return prototype == null ? handOver(this, plan) : ((SundaResultLane) plan.fill(prototype)).result(terminal);
        }
    }

    /** {@code toArray} or {@code toList}, after a stateless stage. */
    static final class ToArray extends SundaCall {
        private final boolean flatten;
        private final IntFunction<Object[]> generator;

        ToArray(boolean flatten, IntFunction<Object[]> generator) {
            this.flatten = flatten;
            this.generator = generator;
        }

        @Override
        Object operation() {
            return generator;
        }

        @Override
        @SuppressWarnings("unchecked")
        Object stock(PipelineHelper<Object> stages, Spliterator<Object> elements) {
            return ((AbstractPipeline<?, Object, ?>) stages).evaluateToNode(stages, elements, flatten, generator);
        }

        @Override
        void prepare(PipelineHelper<Object> stages) {
            refuseExpansion(stages, "toArray or toList");
        }

        @Override
        Object offload(SundaPlan plan) {
            return SundaArrays.node(plan.toArray(generator));
        }
    }

    /** A stateful stage. It has a generator if {@code toArray} follows it directly, and so ends the pipeline. */
    static final class Stateful extends SundaCall {
        private final AbstractPipeline<?, Object, ?> stage;
        private final IntFunction<Object[]> generator;

        Stateful(AbstractPipeline<?, Object, ?> stage, IntFunction<Object[]> generator) {
            this.stage = stage;
            this.generator = generator;
        }

        @Override
        Object operation() {
            return stage;
        }

        @Override
        boolean isLast() {
            return generator != null;
        }

        @Override
        Object stock(PipelineHelper<Object> stages, Spliterator<Object> elements) {
            return isLast() ? stage.opEvaluateParallel(stages, elements, generator)
                    : stage.opEvaluateParallelLazy(stages, elements);
        }

        /** The others either skip items that they do not need, or ignore the stages that they are given. */
        @Override
        void prepare(PipelineHelper<Object> stages) {
            Class<?> family = stage.getClass().getNestHost();
            if (family != SortedOps.class && family != DistinctOps.class) {
                throw new SundaRefusal("has a limit, skip, takeWhile, dropWhile or gather");
            }
            prepareHandOver(stages, "sorted or distinct");
        }

        @Override
        Object offload(SundaPlan plan) {
            return handOver(this, plan);
        }
    }
}
