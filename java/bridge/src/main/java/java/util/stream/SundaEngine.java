package java.util.stream;

/** The way into the engine, which runs jobs on the device that the user chose, or else wherever they are fastest. */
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
}
