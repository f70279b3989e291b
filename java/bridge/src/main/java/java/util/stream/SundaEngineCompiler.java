package java.util.stream;

import java.util.ArrayDeque;
import java.util.Queue;

/** Opens devices and compiles kernels on one daemon thread, which lives only while it has work. */
final class SundaEngineCompiler implements Runnable {
    private static final Queue<Task> TASKS = new ArrayDeque<>();
    /** The compiler recurses over the user's calls. */
    private static final long STACK_BYTES = 16 << 20;
    private static boolean running;

    private SundaEngineCompiler() {
    }

    /** Tells the placement when it is done. Returns false if no thread could be started. */
    static synchronized boolean submit(SundaEnginePlacement placement, int place, SundaEngineCall call) {
        running = running || startDaemon(new SundaEngineCompiler(), "Sunda compiler", STACK_BYTES);
        return running && TASKS.add(new Task(placement, place, call));
    }

    /** Starts a thread that holds nothing of the caller's. Returns false if none can be had. */
    static boolean startDaemon(Runnable work, String name, long stackBytes) {
        try {
            Thread thread = new Thread(null, work, name, stackBytes, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(null);
            thread.start();
            return true;
        } catch (OutOfMemoryError | SecurityException e) {
            return false;
        }
    }

    @Override
    public void run() {
        for (Task task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private static synchronized Task next() {
        running = !TASKS.isEmpty();
        return TASKS.poll();
    }

    private static final class Task {
        private final SundaEnginePlacement placement;
        private final int place;
        private final SundaEngineCall call;

        Task(SundaEnginePlacement placement, int place, SundaEngineCall call) {
            this.placement = placement;
            this.place = place;
            // The call's own record belongs to the thread that runs it, which spends no time on this.
            this.call = new SundaEngineCall(call.site, call.job, call.begin, call.end, new SundaStatistics());
        }

        void run() {
            SundaEngineRefusal refusal = null;
            try {
                compile(SundaEngineAutoRoute.deviceAt(place));
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                refusal = SundaEngineRefusal.of(e);
            }
            placement.prepared(place, refusal);
        }

        private void compile(SundaEngineDevice device) {
            SundaEngineRoots roots = call.site.find(call.job);
            try (SundaEngineRound round = new SundaEngineRound(roots != null ? roots : call.site.translate(call.job))) {
                round.plan(device, call.begin, call.end);
                if (place == SundaEngineCosts.CPU) {
                    round.buildImage(call.statistics);  // The first round need then only refresh it.
                }
                round.chooseKernel(call, true);
            }
        }
    }
}
