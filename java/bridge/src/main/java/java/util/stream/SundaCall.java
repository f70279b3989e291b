package java.util.stream;

import java.util.Collections;
import java.util.Map;
import java.util.Spliterator;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/**
 * One operation's parallel evaluation of the stateless stages before it, offloaded or by the JDK's own code.
 * A pipeline makes one call for each stateful stage, and then one for its terminal operation.
 */
abstract class SundaCall {
    /** The statistics of pipelines that are between two calls, by the stateful stage that made the last one. */
    private static final Map<Object, SundaStatistics> UNFINISHED = Collections.synchronizedMap(new WeakHashMap<>());

    private SundaEngineSite placement;
    private SundaHandOverCosts handOverCosts;
    private String reason;

    /** The terminal operation, generator or stateful stage that makes this call. */
    abstract Object operation();

    /** What the JDK would have done. */
    abstract Object stock(PipelineHelper<Object> stages, Spliterator<Object> elements);

    /**
     * Gets ready for {@link #offload}, and runs none of the stream's code.
     *
     * @throws SundaRefusal if no stream of this site can be offloaded
     */
    abstract void prepare(PipelineHelper<Object> stages);

    abstract Object offload(SundaPlan plan);

    /** Whether the pipeline ends with this call. */
    boolean isLast() {
        return true;
    }

    /** Whether the JDK's code runs any item. */
    boolean readsElements(PipelineHelper<Object> stages) {
        return true;
    }

    final Object evaluate(PipelineHelper<Object> stages, Spliterator<Object> elements) {
        SundaScope scope = SundaScope.enter();
        try {
            return place(stages, elements);
        } finally {
            if (scope != null) {
                scope.leave();
            }
        }
    }

    private Object place(PipelineHelper<Object> stages, Spliterator<Object> elements) {
        boolean supported = SundaSource.isSupported(elements);
        long size = Math.max(0, supported || SundaReport.IS_DETAILED ? elements.getExactSizeIfKnown() : 0);
        SundaSite site = supported ? siteOf(stages, elements) : null;
        SundaSource source = supported ? admit(site, stages, elements, size) : null;
        Object barrier = SundaStages.barrier(stages);
        if (source == null && barrier == null && isLast() && !SundaReport.IS_DETAILED) {
            SundaReport.countStock(size);
            return timedStock(stages, elements, size);
        }

        SundaStatistics earlier = barrier == null ? null : UNFINISHED.remove(barrier);
        SundaStatistics statistics = earlier == null ? new SundaStatistics() : earlier;
        boolean continues = false;
        long start = System.nanoTime();
        try {
            Object result;
            if (source != null) {
                SundaEngineRoute route = placement.route(size, statistics);
                result = offload(new SundaPlan(site, stages, source, route, statistics));
                route.finish();
                require(statistics);
            } else {
                if (earlier == null && readsElements(stages)) {
                    countRefusal(statistics, elements, size, supported);
                }
                require(statistics);
                result = timedStock(stages, elements, size);
            }
            continues = !isLast();
            return result;
        } finally {
            statistics.totalNanos += System.nanoTime() - start;
            if (continues) {
                UNFINISHED.put(operation(), statistics);
            } else {
                SundaReport.add(statistics);
            }
        }
    }

    private SundaSite siteOf(PipelineHelper<Object> stages, Spliterator<Object> elements) {
        return SundaStages.describe(SundaSite.ROOT.get(elements.getClass()), stages).then(operation());
    }

    /** Returns the source if the call is to be offloaded. The usual ways out come first, and are cheap. */
    private SundaSource admit(SundaSite site, PipelineHelper<Object> stages, Spliterator<Object> elements, long size) {
        reason = SundaReport.IS_OFF ? "runs under sunda.device=jvm" : site.refusal;
        if (reason != null || size == 0) {
            return null;
        }
        placement = SundaEngine.site(site);
        if (!placement.wants(size)) {
            return null;
        }
        ForkJoinPool pool = ForkJoinTask.getPool();
        if (pool != null && pool.isTerminating()) {
            reason = "runs in a pool that is being stopped";  // The JDK cancels it, which ends a loop of streams.
            return null;
        }
        if (site.handOverCosts != null && site.handOverCosts.rests()) {
            handOverCosts = site.handOverCosts;
            reason = "gained nothing by handing its values from a device to the JVM";
            return null;
        }
        boolean prepared = false;
        try {
            prepare(stages);
            prepared = true;
            return SundaSource.of(elements);
        } catch (SundaRefusal refusal) {
            reason = refusal.getMessage();
            site.refusal = prepared ? null : reason;
            return null;
        }
    }

    private Object timedStock(PipelineHelper<Object> stages, Spliterator<Object> elements, long size) {
        SundaScope.standAside();
        if (handOverCosts == null && (placement == null || !placement.times(size))) {
            return stock(stages, elements);
        }
        long start = System.nanoTime();
        Object result = stock(stages, elements);
        long nanos = System.nanoTime() - start;
        placement.ranStock(size, nanos);
        if (handOverCosts != null) {
            handOverCosts.ranStock(size, nanos);
        }
        return result;
    }

    private void countRefusal(SundaStatistics statistics, Spliterator<Object> elements, long size, boolean supported) {
        statistics.items = size;
        if (!supported && (size > 0 || !elements.hasCharacteristics(Spliterator.SIZED))) {
            statistics.addJvmItems(size, "reads from a " + elements.getClass().getName() + ", which has no indices");
        } else if (size > 0) {
            statistics.addJvmItems(size, reason != null ? reason : placement.reason());
        }
    }

    /** A later call may yet use a device, so only the last one judges. */
    private void require(SundaStatistics statistics) {
        if (isLast()) {
            SundaReport.require(statistics);
        }
    }
}
