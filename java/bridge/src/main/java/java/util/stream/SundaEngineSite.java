package java.util.stream;

import java.util.Arrays;

/** What the engine knows about one stream's code: its programs, and where it runs fastest. Thread-safe. */
final class SundaEngineSite {
    private static final int MOST_PROGRAMS = 16;
    /** Past this, a site costs more to compile than it is likely to gain. */
    private static final int MOST_TRANSLATIONS = 128;

    /** Null if every call must run on the required device, and wait for the compiler. */
    final SundaEnginePlacement placement;

    private final Object backgroundLock = new Object();
    /** The newest is first. */
    private volatile SundaEngineProgram[] programs = {};
    private SundaEngineHandle profile;
    private int translations;

    private SundaEngineRefusal refusal;
    private long refusalCalls = 1;
    private long refusalCallsLeft;

    SundaEngineSite() {
        SundaSettings settings = SundaSettings.get();
        placement = settings.isForced() || settings.require ? null : new SundaEnginePlacement();
    }

    /** Whether a call of this size should become a job. If not, the JDK's own code runs it. */
    boolean wants(long items) {
        return placement == null || SundaScope.active() != null || placement.wants(items);
    }

    /** Whether to tell {@link #ranStock} about this call, which the engine did not want. */
    boolean times(long items) {
        return placement != null && placement.times(items);
    }

    void ranStock(long items, long nanos) {
        placement.ranOnJvm(items, nanos);
    }

    /** Begins a stream of so many items, which the engine wants. */
    SundaEngineRoute route(long items, SundaStatistics statistics) {
        return placement == null || SundaScope.active() != null ? new SundaEngineFixedRoute(this, statistics)
                : new SundaEngineAutoRoute(this, items, statistics);
    }

    /** Why the engine does not want calls. */
    String reason() {
        return placement.reason();
    }

    /** Returns the job's roots for a program that is up to date and applies to them, or else null. */
    SundaEngineRoots find(SundaJob job) {
        for (SundaEngineProgram program : programs) {
            SundaEngineRoots roots = program.bind(job);
            if (roots != null) {
                if (program.isCurrent()) {
                    return roots;
                }
                forget(program);
            }
        }
        return null;
    }

    /** For the compilers' threads, which must get the same program. */
    SundaEngineRoots findOrTranslate(SundaJob job) {
        synchronized (backgroundLock) {
            SundaEngineRoots roots = find(job);
            return roots != null ? roots : translate(job);
        }
    }

    /**
     * Makes a program for the job. The site is not locked meanwhile, as the compiler loads classes.
     *
     * @throws SundaEngineRefusal if that fails
     */
    private SundaEngineRoots translate(SundaJob job) {
        SundaEngineProgram program = new SundaEngineProgram(beginTranslation(), job);
        add(program);
        SundaEngineRoots roots = program.bind(job);
        if (roots == null) {
            throw new SundaEngineRefusal("uses objects that another thread changed while it was being compiled");
        }
        return roots;
    }

    /** Another job may differ in what caused a refusal, so a refusal lapses: after 1 call, then 4, 16 and so on. */
    SundaEngineRoots translateUnlessRefused(SundaJob job) {
        repeatRefusal();
        try {
            return translate(job);
        } catch (SundaEngineRefusal e) {
            remember(e);
            throw e;
        }
    }

    private synchronized SundaEngineHandle beginTranslation() {
        if (translations == MOST_TRANSLATIONS) {
            throw refusal != null ? refusal : new SundaEngineRefusal("has been compiled too many times");
        }
        translations++;
        if (profile == null) {
            profile = new SundaEngineHandle(newProfile());
        }
        return profile;
    }

    private synchronized void repeatRefusal() {
        if (refusalCallsLeft > 0) {
            refusalCallsLeft--;
            throw refusal;
        }
    }

    private synchronized void remember(SundaEngineRefusal cause) {
        refusal = cause;
        refusalCallsLeft = refusalCalls;
        refusalCalls = Math.min(4 * refusalCalls, Integer.MAX_VALUE);
    }

    private synchronized void add(SundaEngineProgram program) {
        SundaEngineProgram[] longer = new SundaEngineProgram[Math.min(programs.length + 1, MOST_PROGRAMS)];
        longer[0] = program;
        System.arraycopy(programs, 0, longer, 1, longer.length - 1);
        programs = longer;
    }

    private synchronized void forget(SundaEngineProgram stale) {
        SundaEngineProgram[] kept = new SundaEngineProgram[programs.length];
        int count = 0;
        for (SundaEngineProgram program : programs) {
            if (program != stale) {
                kept[count++] = program;
            }
        }
        programs = Arrays.copyOf(kept, count);
    }

    private static native long newProfile();
}
