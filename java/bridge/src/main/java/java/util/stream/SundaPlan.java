package java.util.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A source and the stateless stages after it, which are to be offloaded. It runs them as one job, or as several. */
final class SundaPlan {
    private static final long FIRST_SEARCH_WINDOW = 1 << 12;
    private static final long LARGEST_SEARCH_WINDOW = 1 << 30;
    private static final int SEARCH_GROWTH = 4;
    /** A window takes 9 bytes for each item, and so at most 2% of the heap. */
    private static final long FILTER_WINDOW = Math.min(1 << 24, Runtime.getRuntime().maxMemory() / 512);

    final SundaSite site;
    final PipelineHelper<Object> stages;
    final SundaSource source;
    final SundaStatistics statistics;

    private final SundaEngineRoute route;
    /** False after a stateful stage, whose results are not the stream's source elements. */
    private final boolean countsItems;

    SundaPlan(SundaSite site, PipelineHelper<Object> stages, SundaSource source, SundaEngineRoute route,
            SundaStatistics statistics) {
        this.site = site;
        this.route = route;
        this.stages = stages;
        this.source = source;
        this.statistics = statistics;
        this.countsItems = SundaStages.barrier(stages) == null;
    }

    /** Returns a lane that has seen all the values, or, for a search, enough of them. */
    SundaLane fill(SundaLane prototype) {
        return prototype.isSearch() ? search(prototype) : run(source.part(0, source.size), prototype);
    }

    /** Returns all the values. References go into an array from the generator. */
    Object toArray(IntFunction<Object[]> generator) {
        if (SundaStages.isSized(stages)) {
            return store(source.part(0, source.size), allocate(source.size, generator));
        }
        List<Object> windows = new ArrayList<>();
        for (long offset = 0; offset < source.size; offset += Math.min(FILTER_WINDOW, source.size - offset)) {
            windows.add(values(offset, (int) Math.min(FILTER_WINDOW, source.size - offset)));
        }
        if (windows.size() == 1 && SundaStages.shape(stages) != StreamShape.REFERENCE) {
            return windows.get(0);
        }
        Object result = allocate(SundaArrays.totalLength(windows), generator);
        SundaArrays.concatenate(windows, result);
        return result;
    }

    /** Returns an array of the values that some adjacent items give. */
    Object values(long offset, int count) {
        SundaSource window = source.part(offset, count);
        StreamShape shape = SundaStages.shape(stages);
        if (SundaStages.isSized(stages)) {
            return store(window, SundaArrays.allocate(shape, count));
        }
        SundaSieve sieve = SundaSieve.lease(shape, count);
        run(window, new SundaStore.Sparse(sieve.values, window.begin, sieve.stored));
        return sieve.drain(count);
    }

    private Object allocate(long length, IntFunction<Object[]> generator) {
        StreamShape shape = SundaStages.shape(stages);
        return shape == StreamShape.REFERENCE && length < Nodes.MAX_ARRAY_SIZE
                ? generator.apply((int) length) : SundaArrays.allocate(shape, length);
    }

    private Object store(SundaSource part, Object values) {
        run(part, new SundaStore(values, part.begin));
        return values;
    }

    /** Windows grow, so that the work is in proportion to the position of the first match. */
    private SundaLane search(SundaLane prototype) {
        SundaLane lane = prototype;
        long window = FIRST_SEARCH_WINDOW;
        for (long offset = 0; offset < source.size && lane.horizon() == Long.MAX_VALUE;) {
            long count = Math.min(window, source.size - offset);
            lane = run(source.part(offset, count), prototype);
            offset += count;
            window = Math.min(window * SEARCH_GROWTH, LARGEST_SEARCH_WINDOW);
        }
        return lane;
    }

    private SundaLane run(SundaSource part, SundaLane prototype) {
        SundaJob job = part.job(site, stages, prototype);
        if (countsItems) {
            statistics.items += part.size;
        }
        route.run(job, part.begin, part.begin + part.size);
        part.checkUnmodified();
        return job.result();
    }
}
