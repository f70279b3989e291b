package java.util.stream;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Where each terminal operation's statistics go: the process's totals, the report, the trace and the agent. */
final class SundaReport {
    static final boolean IS_OFF = "jvm".equals(SundaSettings.get().device);
    /** Whether even a stream that stays on the JVM needs statistics of its own. */
    static final boolean IS_DETAILED =
            SundaSettings.get().report != null || SundaSettings.get().trace || SundaSettings.get().require;

    private static final AtomicLong STOCK_STREAMS = new AtomicLong();
    private static final AtomicLong STOCK_ITEMS = new AtomicLong();
    private static final SundaStatistics SUM = new SundaStatistics();

    private static long streams;
    private static long offloadedStreams;
    private static OutputStream file;
    private static volatile Consumer<Supplier<Map<String, Object>>> listener;

    private SundaReport() {
    }

    /** Empties the file. Each line is one write that appends, so no exit loses it and no other writer splits it. */
    static synchronized void open(String path) {
        try {
            new FileOutputStream(path).close();
            file = new FileOutputStream(path, true);
        } catch (IOException e) {
            throw new IllegalArgumentException("sunda.report cannot be written: " + e.getMessage(), e);
        }
    }

    /** Takes the agent's source of flight recorder events, which this module cannot make. */
    static void listen(Consumer<Supplier<Map<String, Object>>> events) {
        listener = events;
    }

    /** Counts a stream that stayed on the JVM, when nothing more is wanted. */
    static void countStock(long items) {
        STOCK_STREAMS.incrementAndGet();
        STOCK_ITEMS.addAndGet(items);
    }

    static synchronized void countBackgroundCompile(long nanos) {
        SUM.compileNanos += nanos;
    }

    /** Takes a finished terminal operation, on the thread that called it. */
    static void add(SundaStatistics statistics) {
        count(statistics);
        SundaSettings settings = SundaSettings.get();
        SundaRecord record = new SundaRecord(statistics);
        if (settings.trace) {
            System.err.println("[sunda] " + record.summary());
        }
        if (settings.report != null) {
            write(record.json());
        }
        listener.accept(record);
    }

    /** Under {@code sunda.require}, throws if items have run or will run, and none of them to its end on a device. */
    static void require(SundaStatistics statistics) {
        if (SundaSettings.get().require && statistics.deviceItems == 0 && statistics.reason() != null) {
            throw new IllegalStateException("sunda.require is set, but " + new SundaRecord(statistics).reason());
        }
    }

    /** The totals so far, by the names that the report uses. */
    static synchronized Map<String, Long> totals() {
        Map<String, Long> totals = SUM.counters();
        long stockItems = STOCK_ITEMS.get();
        totals.put("items", SUM.items + stockItems);
        totals.put("jvm_items", SUM.jvmItems() + stockItems);
        totals.put("streams", streams + STOCK_STREAMS.get());
        totals.put("offloaded_streams", offloadedStreams);
        return totals;
    }

    private static synchronized void count(SundaStatistics statistics) {
        streams++;
        offloadedStreams += statistics.isOffloaded() ? 1 : 0;
        SUM.add(statistics);
    }

    private static synchronized void write(String line) {
        try {
            if (file != null) {
                file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            file = null;
            System.err.println("sunda: the report ends here: " + e.getMessage());
        }
    }
}
