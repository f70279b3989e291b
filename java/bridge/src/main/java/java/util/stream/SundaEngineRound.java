package java.util.stream;

/** One launch of a program over a range of items, and the native memory that holds its results. */
final class SundaEngineRound implements AutoCloseable {
    /** Timing a kernel takes a GPU a few microseconds, so it is done only for someone who will read the times. */
    private static final boolean TIMED = SundaSettings.get().report != null || SundaSettings.get().trace;
    private static final double LONG_ITEM_OPERATIONS = 200_000;

    final SundaEngineRoots roots;
    final SundaImage image;
    /** Null unless the round uses arrays that stay on the device. */
    SundaScope scope = SundaScope.active();

    // Native code sets these six when the round has run.
    /** The items before this one ran, and their writes to arrays outside the arena are committed. */
    long end;
    /** Why the device cannot go on, or null. */
    String obstacle;
    /** The items that left the device, as {@link SundaEngineExits} reads them, or null. */
    long[] exits;
    /** Running out of records is what ended the round. */
    boolean outOfRecords;
    /** What a device with its own memory would have had to move, in the busier direction. */
    long footprintBytes;
    /** A later round may have a faster kernel. */
    boolean isProvisional;

    private long address;
    private long residence;
    private boolean actsAsGpu;
    /** Decides whether the kernel must poll. Until there is an image, it is a guess. */
    private int outsideArrays;

    SundaEngineRound(SundaEngineRoots roots) {
        this.roots = roots;
        this.image = SundaImageCache.lease(roots);
        this.outsideArrays = roots.program.outsideArrays;
    }

    /** Works out what the items in [begin, stop) can touch. */
    void plan(SundaEngineDevice device, long begin, long stop) {
        long planned = create(roots.program.handle, device.address, roots.values, begin, stop);
        destroy(address);
        address = planned;
        actsAsGpu = device.actsAsGpu();
    }

    /** Whether each item takes so long that a small round would last almost as long as a large one. */
    boolean hasLongItems() {
        return work(address) > LONG_ITEM_OPERATIONS;
    }

    /** @throws SundaEngineRefusal if a volatile may be newer in the image than the data that it vouches for */
    void buildImage(SundaEngineCall call) {
        residence = scope == null ? 0 : scope.send(call.statistics);
        scope = residence == 0 ? null : scope;
        int[] touched = roots.program.needsArena ? touchedRanges(address) : null;
        SundaImageTarget target = new SundaImageTarget(actsAsGpu, scope == null ? null : scope.kept);
        image.build(roots, touched, target);
        if (roots.program.atomics.areRead()
                && !(roots.areSameAs(roots.program.bind(call.job)) && image.isSteady(touched, target))) {
            throw SundaEngineRefusal.UNSTEADY;
        }
        outsideArrays = image.outside.count;
        roots.program.outsideArrays = outsideArrays;
    }

    /**
     * Finds a kernel, or makes one that serves all of the call if {@code wait} is set.
     *
     * @throws SundaEngineRefusal if there is none
     */
    void chooseKernel(SundaEngineCall call, boolean wait) {
        if (chooseKernel(address, outsideArrays, call.begin, call.end, false)) {
            return;
        }
        if (!wait) {
            throw SundaEngineRefusal.NOT_READY;
        }
        long start = System.nanoTime();
        try {
            chooseKernel(address, outsideArrays, call.begin, call.end, true);
        } finally {
            call.statistics.compileNanos += System.nanoTime() - start;
        }
    }

    /** Runs some of the items, commits their writes, and hands in their partials. */
    void launch(SundaEngineCall call, boolean waits) {
        SundaImageOutside outside = image.outside;
        launch(address, image.inputs(roots), outside.arrays, outside.descriptions, outside.count, residence,
                image.address(), image.size(), image.isWritable(), image.typeTests(),
                roots.program.pace.recordLimit(), TIMED, waits, call.job, call.statistics);
    }

    /** Finishes the frames of the exited item with this index, within its turn. */
    void resume(int exited, SundaLane lane) {
        resume(address, exited, lane, roots.objects, image);
    }

    /** Counts this round's exits by reason and line, and returns the commonest reason. */
    String reportExits(SundaStatistics statistics) {
        return reportExits(address, statistics);
    }

    @Override
    public void close() {
        destroy(address);
        SundaImageCache.release(image);
    }

    /** For native code, which passes the arena that the kernel left, before any write is committed. */
    private boolean validate(long arena, long arrayWrites) {
        return image.validate(arena, arrayWrites);
    }

    /** For native code, once items have run. {@code arena} is 0 if the kernel left the one sent as it was. */
    private void commit(SundaJob job, long arena, long partials, int partialCount, boolean ordered) {
        image.commit(arena);
        if (partialCount > 0) {
            job.handIn(partials, partialCount, ordered, image);
        }
    }

    private native void launch(long round, long[] inputs, Object[] arrays, int[] descriptions, int arrayCount,
            long residence, long arena, long arenaBytes, boolean arenaIsWritable, int typeTests, int recordLimit,
            boolean timed, boolean waits, SundaJob job, SundaStatistics statistics);

    private static native long create(SundaEngineHandle program, long device, long[] rootValues, long begin, long end);

    private static native double work(long round);

    /** Returns the first element and the end of those touched, for each of the program's arrays. */
    private static native int[] touchedRanges(long round);

    private static native boolean chooseKernel(
            long round, int outsideArrays, long callBegin, long callEnd, boolean wait);

    private static native void resume(
            long round, int exited, SundaLane lane, Object[] roots, SundaWords.Handles handles);

    private static native String reportExits(long round, SundaStatistics statistics);

    private static native void destroy(long round);
}
