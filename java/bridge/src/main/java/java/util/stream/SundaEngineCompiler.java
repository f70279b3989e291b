package java.util.stream;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Opens one device and compiles its kernels, on a daemon thread that lives only while it has work. Each device has
 * its own, as a GPU's driver takes longer to start than a kernel for the CPU takes to compile.
 */
final class SundaEngineCompiler implements Runnable {
    private static final SundaEngineCompiler FOR_CPU = new SundaEngineCompiler();
    private static final SundaEngineCompiler FOR_GPU = new SundaEngineCompiler();
    /** The compiler recurses over the user's calls. */
    private static final long STACK_BYTES = 16 << 20;

    private final Queue<Task> tasks = new ArrayDeque<>();
    private boolean running;

    private SundaEngineCompiler() {
    }

    /** Tells the placement when it is done. Returns false if no thread could be started. */
    static boolean submit(SundaEnginePlacement placement, int place, SundaEngineCall call) {
        return (place == SundaEngineCosts.GPU ? FOR_GPU : FOR_CPU).add(new Task(placement, place, call));
    }

    private synchronized boolean add(Task task) {
        running = running || SundaDaemons.start(this, "Sunda compiler", STACK_BYTES);
        return running && tasks.add(task);
    }

    @Override
    public void run() {
        for (Task task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized Task next() {
        running = !tasks.isEmpty();
        return tasks.poll();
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
            long start = System.nanoTime();
            try {
                compile(SundaEngineAutoRoute.deviceAt(place));
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                refusal = SundaEngineRefusal.of(e);
            }
            SundaReport.countBackgroundCompile(System.nanoTime() - start);
            placement.prepared(place, refusal);
        }

        private void compile(SundaEngineDevice device) {
            try (SundaEngineRound round = new SundaEngineRound(call.site.findOrTranslate(call.job))) {
                round.plan(device, call.begin, call.end);
                round.chooseKernel(call, true);
            }
        }
    }
}
