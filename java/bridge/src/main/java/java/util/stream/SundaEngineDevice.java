package java.util.stream;

/** An open device. The first use of any loads the native library. Devices stay open until the process ends. */
final class SundaEngineDevice {
    private static final Opener CPU = new Opener("cpu", "cpu");
    private static final Opener GPU = new Opener("cuda", "cuda:".concat(Integer.toString(settings().deviceOrdinal)));
    private static final Opener SIMULATOR = new Opener("sim", "sim");
    private static final long LEAST_HOST_MEMORY = 64 << 20;

    private static boolean loaded;
    private static SundaEngineRefusal loadFailure;

    /** As the report spells it. */
    final String kind;
    final long address;

    private SundaEngineDevice(String kind, long address) {
        this.kind = kind;
        this.address = address;
    }

    /** The simulator does, so that tests without a GPU take its paths. */
    boolean actsAsGpu() {
        return !CPU.kind.equals(kind);
    }

    /** Like the next two, throws {@link SundaEngineRefusal} if the device is missing. */
    static SundaEngineDevice cpu() {
        return CPU.get();
    }

    static SundaEngineDevice gpu() {
        return GPU.get();
    }

    /** The forced device or, for {@code sunda.require} under {@code auto}, the best one. */
    static SundaEngineDevice required() {
        return switch (settings().device) {
            case "cuda" -> gpu();
            case "cpu" -> cpu();
            case "sim" -> SIMULATOR.get();
            default -> gpuOrCpu();
        };
    }

    /** The device to keep data on, or null if streams will run in the host's memory. */
    static SundaEngineDevice withOwnMemory() {
        return switch (settings().device) {
            case "auto", "cuda" -> gpu();
            case "sim" -> SIMULATOR.get();
            default -> null;
        };
    }

    static String[] list() {
        loadLibrary();
        return describeAll();
    }

    private static SundaEngineDevice gpuOrCpu() {
        try {
            return gpu();
        } catch (SundaEngineRefusal missing) {
            return cpu();
        }
    }

    private static SundaSettings settings() {
        return SundaSettings.get();
    }

    private static synchronized void loadLibrary() {
        if (!loaded && loadFailure == null) {
            try {
                SundaNative.load("libsunda.so");
                SundaSettings settings = settings();
                // Kernels may take as much memory again as the heap, whose limit reflects a container's.
                long hostMemory = Math.max(Runtime.getRuntime().maxMemory(), LEAST_HOST_MEMORY);
                configure(settings.trace, settings.deviceMemory, hostMemory, settings.compileMillis,
                        settings.cacheAsBytes(), settings.test.keySet().toArray(new String[0]),
                        settings.test.values().toArray(new String[0]));
                loaded = true;
            } catch (LinkageError | RuntimeException e) {
                loadFailure = SundaEngineRefusal.of(e);
            }
        }
        if (loadFailure != null) {
            throw loadFailure;
        }
    }

    private static native void configure(boolean trace, long deviceMemory, long hostMemory, long compileMillis,
            byte[] cache, String[] testNames, String[] testValues);

    private static native long open(String name);

    private static native String[] describeAll();

    /** Tries once, and remembers the answer. */
    private static final class Opener {
        private final String kind;
        private final String name;
        private volatile SundaEngineDevice device;
        private SundaEngineRefusal failure;

        Opener(String kind, String name) {
            this.kind = kind;
            this.name = name;
        }

        SundaEngineDevice get() {
            SundaEngineDevice known = device;
            return known != null ? known : openOnce();
        }

        private synchronized SundaEngineDevice openOnce() {
            if (device == null && failure == null) {
                try {
                    loadLibrary();
                    device = new SundaEngineDevice(kind, open(name));
                } catch (SundaEngineRefusal e) {
                    failure = e;
                }
            }
            if (failure != null) {
                throw failure;
            }
            return device;
        }
    }
}
