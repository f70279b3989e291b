package java.util.stream;

import java.util.concurrent.CountedCompleter;

/** Work on a range of indices, split over the caller's pool as finely as the JDK splits a stream. */
abstract class SundaRangeTask {
    private final long begin;
    private final long end;
    private final long leafSize;

    SundaRangeTask(long begin, long end) {
        this.begin = begin;
        this.end = end;
        this.leafSize = AbstractTask.suggestTargetSize(end - begin);
    }

    /** Does the work for [from, to). */
    abstract void run(long from, long to);

    /** Returns when all of the range is done, or throws as soon as a part of it does. */
    final void invokeAll() {
        new Part(null, begin, end).invoke();
    }

    @SuppressWarnings("serial")
    private final class Part extends CountedCompleter<Void> {
        private final long from;
        private final long to;

        Part(Part parent, long from, long to) {
            super(parent);
            this.from = from;
            this.to = to;
        }

        @Override
        public void compute() {
            if (getRoot().isDone()) {
                return;  // Another part has thrown.
            }
            long stop = to;
            while (stop - from > leafSize) {
                long middle = from + (stop - from) / 2;
                addToPendingCount(1);
                new Part(this, middle, stop).fork();
                stop = middle;
            }
            run(from, stop);
            propagateCompletion();
        }
    }
}
