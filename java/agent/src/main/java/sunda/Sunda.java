package sunda;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs unmodified parallel streams on a GPU, or on the CPU's vector units.
 *
 * <p>Most programs need only {@code -javaagent:sunda.jar}. This class is for those that cannot add the flag, or that
 * want to see what Sunda did. Settings are the {@code sunda.*} system properties. All methods are thread-safe.
 */
public final class Sunda {
    private Sunda() {
    }

    /**
     * Turns Sunda on for the whole JVM, as the agent does. The settings are read by the first call, and later calls
     * change nothing. On JDK 24 and later, pass {@code --enable-native-access=ALL-UNNAMED} to avoid a warning.
     *
     * @return false if Sunda cannot run on this platform or JDK, so that streams run as they did before
     * @throws IllegalArgumentException if a setting is wrong; the message lists the valid values
     * @throws IllegalStateException if {@code sunda.device} names a device that cannot be used
     */
    public static boolean install() {
        Installation.install(HookLoader.plain());
        return Installation.offBecause() == null;
    }

    /**
     * Describes the devices. This loads the compiler and starts the GPU's driver, if there is one.
     *
     * @return one line for each device, which says what was found, or why it is missing; if Sunda is off, one line
     *     that says why
     */
    public static List<String> devices() {
        String off = Installation.offBecause();
        return off == null ? List.of((String[]) Hook.call("devices", null)) : List.of("Sunda is off, because " + off);
    }

    /**
     * Adds up the parallel terminal operations that have finished.
     *
     * @return the totals since Sunda was installed; all zero if it is off
     */
    @SuppressWarnings("unchecked")
    public static Stats stats() {
        return new Stats(Installation.offBecause() == null ? (Map<String, Long>) Hook.call("totals", null) : Map.of());
    }

    /**
     * Keeps data on the GPU across this thread's parallel streams, so that they need not copy it there and back.
     *
     * <pre>{@code
     * try (var scope = Sunda.keepOnDevice(current, next)) {
     *     for (int step = 0; step < steps; step++) {
     *         sweep(current, next);
     *         sweep(next, current);
     *     }
     * }
     * }</pre>
     *
     * <p>What stays is each primitive array of over 512 bytes that the arguments lead to now, through arrays, fields
     * and the collections of {@code java.util}. From a stream until the next {@link Scope#sync} or
     * {@link Scope#close}, only this thread's parallel streams may read or write the elements of those arrays. All
     * else, fields and arrays of references included, may be used freely.
     *
     * <p>Without a GPU, or if the arrays do not fit on it, the scope does nothing and the program runs as usual.
     *
     * @param data arrays, or objects that lead to them; nulls are ignored
     * @return a scope, which this thread must close
     */
    public static Scope keepOnDevice(Object... data) {
        Objects.requireNonNull(data, "data");
        return new Scope(Installation.offBecause() == null ? Hook.call("openScope", data) : null);
    }

    /** The time during which some data stays on the GPU. Only the thread that opened it may use it. */
    public static final class Scope implements AutoCloseable {
        private final Object kept;

        private Scope(Object kept) {
            this.kept = kept;
        }

        /**
         * Brings the arrays back, so that any code may read and write them until the next stream.
         *
         * @throws IllegalStateException if the GPU has failed, and so what streams wrote there is lost
         */
        public void sync() {
            if (kept != null) {
                Hook.call("syncScope", kept);
            }
        }

        /**
         * Brings the arrays back, and frees their memory on the GPU. A second call does nothing.
         *
         * @throws IllegalStateException as {@link #sync} does
         */
        @Override
        public void close() {
            if (kept != null) {
                Hook.call("closeScope", kept);
            }
        }
    }

    /**
     * Totals over parallel terminal operations.
     *
     * @param streams terminal operations
     * @param offloadedStreams those that ran items on a device
     * @param items source elements; for a search on a device, those examined
     * @param jvmItems the items that ran wholly or partly on the JVM
     * @param dispatches kernel launches
     * @param deoptimizations items that left a device and finished on the JVM
     * @param allocatedBytes allocated by kernels
     * @param uploadedBytes copied to a device
     * @param downloadedBytes copied from a device
     * @param compileTime spent compiling kernels, or loading them from the cache
     * @param transferTime spent copying
     * @param kernelTime spent in kernels
     */
    public record Stats(long streams, long offloadedStreams, long items, long jvmItems, long dispatches,
            long deoptimizations, long allocatedBytes, long uploadedBytes, long downloadedBytes,
            Duration compileTime, Duration transferTime, Duration kernelTime) {
        private Stats(Map<String, Long> totals) {
            this(count(totals, "streams"), count(totals, "offloaded_streams"), count(totals, "items"),
                    count(totals, "jvm_items"), count(totals, "dispatches"), count(totals, "deoptimizations"),
                    count(totals, "allocated_bytes"), count(totals, "uploaded_bytes"),
                    count(totals, "downloaded_bytes"), Duration.ofNanos(count(totals, "compile_ns")),
                    Duration.ofNanos(count(totals, "transfer_ns")), Duration.ofNanos(count(totals, "kernel_ns")));
        }

        private static long count(Map<String, Long> totals, String name) {
            return totals.getOrDefault(name, 0L);
        }
    }
}
