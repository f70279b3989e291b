package java.util.stream;

/**
 * One job for each kind of source. Each has a loop of its own, so that the JVM profiles and inlines its call to the
 * sink as it would that in the source's spliterator.
 */
final class SundaJobs {
    private SundaJobs() {
    }

    static final class IntRange extends SundaJob {
        IntRange(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype) {
            super(site, stages, prototype);
        }

        @Override
        void item(long index) {
            head.accept((int) index);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (long index = begin; index < end; index++) {
                lane.index = index;
                sink.accept((int) index);
            }
        }
    }

    static final class LongRange extends SundaJob {
        LongRange(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype) {
            super(site, stages, prototype);
        }

        @Override
        void item(long index) {
            head.accept(index);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (long index = begin; index < end; index++) {
                lane.index = index;
                sink.accept(index);
            }
        }
    }

    /** A range so near an end of {@code long} that arithmetic on its indices could overflow. */
    static final class ShiftedLongRange extends SundaJob {
        private final long origin;

        ShiftedLongRange(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, long origin) {
            super(site, stages, prototype);
            this.origin = origin;
        }

        @Override
        void item(long index) {
            head.accept(origin + index);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (long index = begin; index < end; index++) {
                lane.index = index;
                sink.accept(origin + index);
            }
        }
    }

    static final class IntArray extends SundaJob {
        private final int[] array;

        IntArray(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, int[] array) {
            super(site, stages, prototype);
            this.array = array;
        }

        @Override
        void item(long index) {
            head.accept(array[(int) index]);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (int index = (int) begin, stop = (int) end; index < stop; index++) {
                lane.index = index;
                sink.accept(array[index]);
            }
        }
    }

    static final class LongArray extends SundaJob {
        private final long[] array;

        LongArray(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, long[] array) {
            super(site, stages, prototype);
            this.array = array;
        }

        @Override
        void item(long index) {
            head.accept(array[(int) index]);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (int index = (int) begin, stop = (int) end; index < stop; index++) {
                lane.index = index;
                sink.accept(array[index]);
            }
        }
    }

    static final class DoubleArray extends SundaJob {
        private final double[] array;

        DoubleArray(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, double[] array) {
            super(site, stages, prototype);
            this.array = array;
        }

        @Override
        void item(long index) {
            head.accept(array[(int) index]);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (int index = (int) begin, stop = (int) end; index < stop; index++) {
                lane.index = index;
                sink.accept(array[index]);
            }
        }
    }

    static final class Latin1Text extends SundaJob {
        private final byte[] text;

        Latin1Text(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, byte[] text) {
            super(site, stages, prototype);
            this.text = text;
        }

        @Override
        void item(long index) {
            head.accept(text[(int) index] & 0xFF);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (int index = (int) begin, stop = (int) end; index < stop; index++) {
                lane.index = index;
                sink.accept(text[index] & 0xFF);
            }
        }
    }

    static final class ObjectArray extends SundaJob {
        private final Object[] array;

        ObjectArray(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype, Object[] array) {
            super(site, stages, prototype);
            this.array = array;
        }

        @Override
        void item(long index) {
            head.accept(array[(int) index]);
        }

        @Override
        void items(Sink<Object> sink, SundaLane lane, long begin, long end) {
            for (int index = (int) begin, stop = (int) end; index < stop; index++) {
                lane.index = index;
                sink.accept(array[index]);
            }
        }
    }
}
