package java.util.stream;

/** Takes items of one call through one device, round after round, and finishes those that leave it. */
final class SundaEngineRounds {
    private static final long LONGEST_PIECEWISE_CALL = 1 << 16;
    private static final long LARGEST_PIECEWISE_IMAGE = 4 << 20;
    /** A search by brute force ends when an item prints, throws or exits, and that item waits for its round. */
    private static final long LEAST_ENDLESS_CALL = 1 << 29;
    private static final int PIECES = 16;
    private static final int LEAST_PIECE = 64;
    private static final boolean FORCES_EXITS =
            Boolean.parseBoolean(SundaSettings.get().test.get("sunda.test.forceExits"));

    /** Why {@link #run} stopped early. */
    SundaEngineRefusal obstacle;
    /** The sum of {@link SundaEngineRound#footprintBytes}. */
    long footprintBytes;
    /** As for the latest round. */
    boolean isProvisional;

    private final SundaEngineCall call;
    private final SundaEngineDevice device;
    /** The user asked for this device: wait for the compiler, and give up on it only as a last resort. */
    private final boolean required;

    private long ranItems;
    private long exitedItems;
    private String exitReason;
    /** If this program comes round again, launching its exited items a second time has cured nothing. */
    private SundaEngineProgram lastRelaunched;
    /** While there is one, later items have been handed in before those that are running. */
    private int relaunches;

    SundaEngineRounds(SundaEngineCall call, SundaEngineDevice device, boolean required) {
        this.call = call;
        this.device = device;
        this.required = required;
    }

    /** Runs all of [begin, end), on the JVM if the device cannot. */
    void finish(long begin, long end) {
        long next = run(begin, end);
        if (next < end) {
            call.runOnJvm(next, end, obstacle.getMessage());
        }
    }

    /** Finishes the items from {@code begin} to the one that it returns: {@code end}, unless there is an obstacle. */
    long run(long begin, long end) {
        long next = begin;
        while (next < end && obstacle == null) {
            next = runRound(next, end);
            if (obstacle == null && keepsExiting()) {
                obstacle = new SundaEngineRefusal(exitReason);
            }
        }
        return next;
    }

    private long runRound(long begin, long end) {
        SundaEngineRound round = prepareInOrOutOfScope(begin, end);
        if (round == null) {
            return begin;
        }
        SundaEngineExits exits = null;
        try (round) {
            launch(round, begin);
            account(round, begin);
            if (round.exits != null || round.obstacle != null) {
                SundaScope.standAside();
            } else if (round.scope != null && round.roots.program.isOrdered) {
                round.scope.share();
            }
            if (round.exits != null) {
                exits = finishExits(round);
            }
        }
        if (exits != null && exits.relaunchBegin < exits.relaunchEnd) {
            lastRelaunched = round.roots.program;
            relaunches++;
            finish(exits.relaunchBegin, exits.relaunchEnd);
            relaunches--;
        }
        if (relaunches == 0 && round.end < call.end) {
            call.job.settle();  // Otherwise an ordered fold would keep a lane for each exit until the stream ends.
        }
        return round.end;
    }

    /** Null if one round may take all the items. */
    private SundaEnginePace paceOf(SundaEngineProgram program) {
        return program.meetsThreads || call.size() >= LEAST_ENDLESS_CALL ? program.pace : null;
    }

    private void launch(SundaEngineRound round, long begin) {
        SundaEnginePace pace = paceOf(round.roots.program);
        long start = pace == null ? 0 : System.nanoTime();
        round.launch(call, required);
        if (pace != null) {
            pace.ran(device, round.end - begin, System.nanoTime() - start, round.footprintBytes);
        }
    }

    private SundaEngineRound prepareInOrOutOfScope(long begin, long end) {
        SundaEngineRound round = prepare(begin, end);
        if (round == null || round.scope == null || !round.roots.program.hasAtomics) {
            return round;
        }
        round.close();
        SundaScope.standAside();
        return prepare(begin, end);
    }

    /** Does all that can fail without harm. Returns null, and sets the obstacle, if some of it does. */
    private SundaEngineRound prepare(long begin, long end) {
        SundaEngineRound round = null;
        try {
            round = new SundaEngineRound(bindRoots());
            SundaEnginePace pace = paceOf(round.roots.program);
            long most = pace == null ? end : begin + Math.min(end - begin, pace.itemsFor(device));
            long stop = begin + Math.min(most - begin, round.roots.program.itemLimit);
            round.plan(device, begin, stop);
            if (stop < most && round.hasLongItems()) {
                round.roots.program.itemLimit = Long.MAX_VALUE;
                round.plan(device, begin, most);
            }
            round.buildImage(call.statistics);
            round.chooseKernel(call, required);
            return round;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            if (round != null) {
                round.close();
            }
            obstacle = SundaEngineRefusal.of(e);
            return null;
        }
    }

    private SundaEngineRoots bindRoots() {
        SundaEngineRoots roots = call.site.find(call.job);
        if (roots != null) {
            return roots;
        }
        if (!required) {
            throw SundaEngineRefusal.NOT_READY;
        }
        long start = System.nanoTime();
        try {
            return call.site.translateUnlessRefused(call.job);
        } finally {
            call.statistics.compileNanos += System.nanoTime() - start;
        }
    }

    private void account(SundaEngineRound round, long begin) {
        SundaEngineProgram program = round.roots.program;
        if (round.end > begin) {
            call.statistics.device = device.kind;
            program.raiseItemLimit(itemCeiling(round));
        }
        if (round.outOfRecords) {
            program.raiseRecordLimit();
        }
        if (round.obstacle != null) {
            obstacle = new SundaEngineRefusal(round.obstacle);
        }
        ranItems += round.end - begin;
        footprintBytes += round.footprintBytes;
        isProvisional = round.isProvisional;
    }

    /** A GPU starts all of a short stream's items at once, so records cannot stop it when they begin to exit. */
    private long itemCeiling(SundaEngineRound round) {
        boolean isShort = call.size() <= LONGEST_PIECEWISE_CALL && round.image.size() <= LARGEST_PIECEWISE_IMAGE;
        return isShort && round.end < call.end && device.actsAsGpu()
                ? Math.max(call.size() / PIECES, LEAST_PIECE) : Long.MAX_VALUE;
    }

    private SundaEngineExits finishExits(SundaEngineRound round) {
        SundaEngineProgram program = round.roots.program;
        SundaEngineExits exits = new SundaEngineExits(call.job, round, program != lastRelaunched);
        exitReason = round.reportExits(call.statistics);
        call.statistics.addJvmItems(exits.jvmItems(), exitReason);
        exits.finish();
        // Exits that lead to a better program say nothing against the device.
        if (program.isCurrent()) {
            exitedItems += exits.jvmItems();
        }
        return exits;
    }

    private boolean keepsExiting() {
        if (FORCES_EXITS) {
            return false;
        }
        if (required) {
            return ranItems >= Math.max(1024, call.size() / 4) && exitedItems > ranItems - ranItems / 16;
        }
        return ranItems >= 64 && exitedItems > ranItems / 4;
    }
}
