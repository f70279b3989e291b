package java.util.stream;

import jdk.internal.misc.Unsafe;

/** Walks the stateless stages of a pipeline, back to its source or to its last stateful stage. */
final class SundaStages {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final SundaFields FIELDS = SundaFields.of(AbstractPipeline.class);
    private static final long PREVIOUS = FIELDS.offset("previousStage", AbstractPipeline.class);
    private static final long NEXT = FIELDS.offset("nextStage", AbstractPipeline.class);
    private static final long DEPTH = FIELDS.offset("depth", int.class);
    private static final long USED = FIELDS.offset("linkedOrConsumed", boolean.class);

    /** Of the stateless stages, only those that may emit several values for one lose both size and distinctness. */
    private static final int EXPANDING = StreamOpFlag.NOT_SIZED | StreamOpFlag.NOT_DISTINCT;

    private SundaStages() {
    }

    /** Whether no stateless stage lies between this one and the elements. */
    static boolean isEmpty(PipelineHelper<?> last) {
        return depth(last) == 0;
    }

    static int depth(PipelineHelper<?> last) {
        return UNSAFE.getInt(pipeline(last), DEPTH);
    }

    static boolean isUsed(PipelineHelper<?> stage) {
        return UNSAFE.getBoolean(pipeline(stage), USED);
    }

    /** Whether another stage follows. */
    static boolean continues(PipelineHelper<?> last) {
        return UNSAFE.getReference(pipeline(last), NEXT) != null;
    }

    /** The stateful stage that supplies the elements, or null if the stream's source does. */
    static PipelineHelper<?> barrier(PipelineHelper<?> last) {
        PipelineHelper<?> stage = last;
        while (!isEmpty(stage)) {
            stage = previous(stage);
        }
        return previous(stage) == null ? null : stage;
    }

    /** Extends a site's path with the stages. */
    static SundaSite describe(SundaSite start, PipelineHelper<?> last) {
        SundaSite site = start;
        for (PipelineHelper<?> stage = last; !isEmpty(stage); stage = previous(stage)) {
            site = site.then(stage);
        }
        return site;
    }

    /** Whether there is a {@code flatMap} or {@code mapMulti}. */
    static boolean expands(PipelineHelper<?> last) {
        for (PipelineHelper<?> stage = last; !isEmpty(stage); stage = previous(stage)) {
            if ((pipeline(stage).sourceOrOpFlags & EXPANDING) == EXPANDING) {
                return true;
            }
        }
        return false;
    }

    /** Whether each element gives exactly one value. */
    static boolean isSized(PipelineHelper<?> last) {
        return StreamOpFlag.SIZED.isKnown(last.getStreamAndOpFlags());
    }

    static StreamShape shape(PipelineHelper<?> last) {
        return pipeline(last).getOutputShape();
    }

    static AbstractPipeline<?, ?, ?> pipeline(PipelineHelper<?> stage) {
        return (AbstractPipeline<?, ?, ?>) stage;
    }

    private static PipelineHelper<?> previous(PipelineHelper<?> stage) {
        return (PipelineHelper<?>) UNSAFE.getReference(pipeline(stage), PREVIOUS);
    }
}
