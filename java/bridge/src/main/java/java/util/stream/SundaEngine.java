package java.util.stream;

/** Runs jobs: on the device that the user chose, or else wherever each has proved fastest. */
final class SundaEngine {
    private SundaEngine() {
    }

    /**
     * Opens a forced device. Under {@code auto} it does nothing.
     *
     * @throws IllegalStateException if that device is missing; the message says why
     */
    static void start() {
        if (SundaSettings.get().isForced()) {
            try {
                SundaEngineDevice.required();
            } catch (SundaEngineRefusal e) {
                throw new IllegalStateException(e.getMessage());
            }
        }
    }

    /** One line for each device, found or missing. It loads the compiler and starts the GPU's driver. */
    static String[] devices() {
        try {
            return SundaEngineDevice.list();
        } catch (SundaEngineRefusal e) {
            return new String[] {"no device is available: ".concat(e.getMessage())};
        }
    }

    static SundaEngineSite site(SundaSite key) {
        Object state = key.state;
        if (state == null) {
            synchronized (key) {
                if (key.state == null) {
                    key.state = new SundaEngineSite();
                }
                state = key.state;
            }
        }
        return (SundaEngineSite) state;
    }

    /** Finishes the items in [begin, end), on the JVM if need be, or throws what the stream should throw. */
    static void run(SundaJob job, long begin, long end, SundaStatistics statistics) {
        if (begin >= end) {
            return;
        }
        SundaEngineSite site = site(job.site);
        SundaEngineCall call = new SundaEngineCall(site, job, begin, end, statistics);
        if (site.placement != null) {
            new SundaEngineRoute(site.placement, call).run();
            return;
        }
        SundaEngineDevice device;
        try {
            device = SundaEngineDevice.required();
        } catch (SundaEngineRefusal e) {
            call.runOnJvm(begin, end, e.getMessage());
            return;
        }
        new SundaEngineRounds(call, device).finish(begin, end);
    }
}
