package java.util.stream;

/** Takes items of one call through one device, round after round, and finishes those that leave it. */
final class SundaEngineRounds {
    private static final int SNAPSHOT_TRIES = 4;
    private static final boolean FORCES_EXITS =
            Boolean.parseBoolean(SundaSettings.get().test.get("sunda.test.forceExits"));

    /** Why {@link #run} stopped early. */
    SundaEngineRefusal obstacle;
    /** The sum of {@link SundaEngineRound#footprintBytes}. */
    long footprintBytes;
    /** As for the latest round. */
    boolean isProvisional;
    /** Some round could not refresh an earlier one. */
    boolean builtImage;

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
            // An ordered fold's partials are merged on the JVM, by the user's code.
            if (round.exits != null || round.obstacle != null || round.roots.program.isOrdered) {
                SundaScope.standAside();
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

    private void launch(SundaEngineRound round, long begin) {
        long start = System.nanoTime();
        round.launch(call, required);
        long items = round.end - begin;
        round.roots.program.pace.ran(round, call, device, items, System.nanoTime() - start);
        if (items > 0) {
            call.statistics.device = device.kind;
        }
        if (round.obstacle != null) {
            obstacle = new SundaEngineRefusal(round.obstacle);
        }
        call.statistics.deviceItems += items;
        ranItems += items;
        footprintBytes += round.footprintBytes;
        isProvisional = round.isProvisional;
        builtImage |= round.image.isNew;
    }

    private SundaEngineRound prepareInOrOutOfScope(long begin, long end) {
        SundaEngineRound round = prepare(begin, end, SNAPSHOT_TRIES);
        if (round == null || round.scope == null || !round.roots.program.hasAtomics) {
            return round;
        }
        round.close();
        SundaScope.standAside();
        return prepare(begin, end, SNAPSHOT_TRIES);
    }

    /** Does all that can fail without harm. Returns null, and sets the obstacle, if some of it does. */
    private SundaEngineRound prepare(long begin, long end, int tries) {
        SundaEngineRound round = null;
        try {
            round = new SundaEngineRound(bindRoots());
            round.roots.program.pace.plan(round, call, device, begin, end);
            round.buildImage(call);
            round.chooseKernel(call, required);
            return round;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            if (round != null) {
                round.close();
            }
            if (e == SundaEngineRefusal.UNSTEADY && tries > 1) {
                return prepare(begin, end, tries - 1);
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

    private SundaEngineExits finishExits(SundaEngineRound round) {
        SundaEngineProgram program = round.roots.program;
        SundaEngineExits exits = new SundaEngineExits(call.job, round, program != lastRelaunched);
        exitReason = round.reportExits(call.statistics);
        call.statistics.addJvmItems(exits.jvmItems(), exitReason);
        exits.finish();
        // Exits that lead to a better program say nothing against the device.
        if (program.isCurrent()) {
            exitedItems += exits.jvmItems();
            call.statistics.deviceItems -= exits.jvmItems();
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
