package java.util.stream;

import java.util.Spliterator;
import java.util.function.IntFunction;

/**
 * What the patched {@link AbstractPipeline} calls where it would start parallel work. Each method has the name of
 * the method or field that it replaces, and takes that one's receiver first.
 */
final class SundaHook {
    private SundaHook() {
    }

    static Object evaluateParallel(TerminalOp<Object, ?> terminal, PipelineHelper<Object> stages,
            Spliterator<Object> elements) {
        return new SundaCalls.Terminal(terminal).evaluate(stages, elements);
    }

    static Node<?> evaluateToNode(AbstractPipeline<?, Object, ?> last, PipelineHelper<Object> stages,
            Spliterator<Object> elements, boolean flatten, IntFunction<Object[]> generator) {
        // A stateful stage is gathering its input: whether to offload was decided when that stage was called.
        if (SundaStages.continues(last) || elements instanceof SundaHandOver) {
            return last.evaluateToNode(stages, elements, flatten, generator);
        }
        return (Node<?>) new SundaCalls.ToArray(flatten, generator).evaluate(stages, elements);
    }

    static Node<?> opEvaluateParallel(AbstractPipeline<?, Object, ?> stage, PipelineHelper<Object> stages,
            Spliterator<Object> elements, IntFunction<Object[]> generator) {
        return (Node<?>) new SundaCalls.Stateful(stage, generator).evaluate(stages, elements);
    }

    static Spliterator<?> opEvaluateParallelLazy(AbstractPipeline<?, Object, ?> stage, PipelineHelper<Object> stages,
            Spliterator<Object> elements) {
        return (Spliterator<?>) new SundaCalls.Stateful(stage, null).evaluate(stages, elements);
    }

    /** The first thing that {@code spliterator} and {@code iterator} read. The JVM will run their items. */
    static boolean linkedOrConsumed(AbstractPipeline<?, ?, ?> stage) {
        if (stage.isParallel()) {
            SundaScope.syncBetweenStreams();
        }
        return SundaStages.isUsed(stage);
    }

    /** Likewise for a {@code collect} that directly follows {@code gather}, which takes no other way in. */
    static int depth(AbstractPipeline<?, ?, ?> stage) {
        if (stage.isParallel()) {
            SundaScope.syncBetweenStreams();
        }
        return SundaStages.depth(stage);
    }
}
