package java.util.stream;

/**
 * A source, the stateless stages after it and a lane, as one method of an item's index.
 *
 * <p>Each item must reach the result in one of three ways: {@link #runOnJvm}, a device's partials given to
 * {@link #handIn}, or a {@link Turn}. All three may be used from any thread, at once and in any order.
 */
abstract class SundaJob {
    private static final ThreadLocal<Turn> TURN = new ThreadLocal<>();

    /** Gives a kernel's lanes their class and final fields. It never receives a value. */
    final SundaLane prototype;
    /** The first stage's sink. The last stage's passes its values to {@link #lane}. */
    final Sink<Object> head;
    /** The same object for every job of the same code. */
    final SundaSite site;

    private final PipelineHelper<Object> stages;
    private final SundaPartials partials;

    SundaJob(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype) {
        this.site = site;
        this.stages = stages;
        this.prototype = prototype;
        this.partials = new SundaPartials(prototype);
        this.head = stages.wrapSink(new Tail(this));
    }

    /** Passes one element of the source to {@link #head}. This is what a kernel runs. */
    abstract void item(long index);

    /** Passes the elements in [begin, end) to a chain of sinks that ends in the lane, and keeps its index. */
    abstract void items(Sink<Object> sink, SundaLane lane, long begin, long end);

    /** The lane of this thread's {@link Turn}. The compiler replaces calls to this with the kernel's lane. */
    final SundaLane lane() {
        return TURN.get().lane;
    }

    /** Whether partials must be merged in the order of their keys, unless the operator commutes. */
    final boolean isOrdered() {
        return prototype.isOrdered();
    }

    /** Runs the items in [begin, end) in the caller's pool, and throws what a parallel stream would. */
    final void runOnJvm(long begin, long end) {
        if (begin < end) {
            new SundaRangeTask(begin, end) {
                @Override
                void run(long from, long to) {
                    runOnThisThread(from, to);
                }
            }.invokeAll();
        }
    }

    /** Runs the items in [begin, end), one after another, on the JVM. */
    final void runOnThisThread(long begin, long end) {
        SundaLane lane = prototype.fresh();
        Sink<Object> sink = stages.wrapSink(lane);
        if (lane.isSearch()) {
            search(sink, lane, begin, end);
        } else {
            items(sink, lane, begin, end);
        }
        partials.addRun(lane, begin, end);
    }

    /** Takes short steps at first, in case items are slow, and longer ones later, in case they are fast. */
    private void search(Sink<Object> sink, SundaLane lane, long begin, long end) {
        final int longestStep = 1024;
        long next = begin;
        for (int step = 1; next < end && next < Math.min(lane.horizon(), partials.horizon());
                step = Math.min(2 * step, longestStep)) {
            long stop = next + Math.min(step, end - next);
            items(sink, lane, next, stop);
            next = stop;
        }
    }

    /**
     * Takes a kernel's partials, and is done with their memory and handles when it returns.
     *
     * @param address of the first partial: a key and then one word for each carried field, with no gaps
     * @param ordered false if the kernel found that the order does not matter, so its keys mean nothing
     */
    final void handIn(long address, int count, boolean ordered, SundaWords.Handles handles) {
        partials.add(new SundaWords(address, handles), count, ordered);
    }

    /**
     * Merges what has been handed in, to free its memory. Optional, and allowed only when the items handed in so
     * far are the first ones of the job, without a gap.
     */
    final void settle() {
        partials.settle();
    }

    /** All the lanes merged into one, once every item has run. */
    final SundaLane result() {
        return partials.settle();
    }

    /**
     * Makes a lane current on this thread, for an item that left the device.
     *
     * <pre>{@code
     * try (SundaJob.Turn turn = job.enter(index, address, handles)) {
     *     job.item(index);  // Or resume its frames.
     *     turn.complete();
     * }
     * }</pre>
     *
     * @param carried the address of the record's carried words
     */
    final Turn enter(long index, long carried, SundaWords.Handles handles) {
        SundaLane lane = prototype.fresh();
        lane.load(new SundaWords(carried, handles));
        lane.index = index;
        Turn turn = new Turn(lane, TURN.get());
        TURN.set(turn);
        return turn;
    }

    /** The time that one exited item spends on a thread. Turns nest, as the item may run a stream of its own. */
    final class Turn implements AutoCloseable {
        final SundaLane lane;
        private final Turn outer;

        private Turn(SundaLane lane, Turn outer) {
            this.lane = lane;
            this.outer = outer;
        }

        /** Hands the lane in, after the item has ended normally. */
        void complete() {
            partials.add(lane, lane.index);
        }

        @Override
        public void close() {
            TURN.set(outer);
        }
    }

    private static final class Tail extends SundaSink {
        private final SundaJob job;

        Tail(SundaJob job) {
            this.job = job;
        }

        @Override
        public void accept(int value) {
            job.lane().accept(value);
        }

        @Override
        public void accept(long value) {
            job.lane().accept(value);
        }

        @Override
        public void accept(double value) {
            job.lane().accept(value);
        }

        @Override
        public void accept(Object value) {
            job.lane().accept(value);
        }
    }
}
