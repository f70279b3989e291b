package java.util.stream;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What happened to one terminal operation: its record in the report. A terminal may run several jobs, so the
 * engine adds to the numbers. Only the thread that runs a job writes the fields; any may call the methods.
 */
final class SundaStatistics {
    /** The last device that ran items: cuda, cpu or sim. It stays jvm if none did. */
    String device = "jvm";
    /** Source elements. The pipeline counts them, not the engine. */
    long items;
    /** Results that a device made for a collector or a stateful stage, which ran on the JVM. */
    long handedOver;
    /** Items that a device finished, in any stage, or that left it only to teach the compiler. */
    long deviceItems;
    long dispatches;
    long neverRanItems;
    long allocatedBytes;
    long uploadedBytes;
    long downloadedBytes;
    long refills;
    long overflows;
    long compileNanos;
    long transferNanos;
    long kernelNanos;
    /** From the call of the terminal operation to its return. The pipeline measures it. */
    long totalNanos;

    private long jvmItems;
    private long exits;
    private String reason;
    private long itemsOfReason = -1;
    private Map<Exit, Long> deoptimizations = Map.of();

    /** Counts items that ran wholly or partly on the JVM. The reason given for the most at once is kept. */
    synchronized void addJvmItems(long count, String why) {
        jvmItems += count;
        if (count > itemsOfReason) {
            reason = why;
            itemsOfReason = count;
        }
    }

    /**
     * Counts exits of one kind at one line. It does not add to the JVM's items.
     *
     * @param kind such as {@code bounds}
     * @param line such as {@code Foo.java:31}
     */
    synchronized void addDeoptimizations(String kind, String line, long count) {
        if (deoptimizations.isEmpty()) {
            deoptimizations = new LinkedHashMap<>();
        }
        exits += count;
        Exit exit = new Exit(kind, line);
        deoptimizations.put(exit, deoptimizations.getOrDefault(exit, 0L) + count);
    }

    boolean isOffloaded() {
        return !"jvm".equals(device);
    }

    /** An item that passes a stateful stage may be counted on both sides of it, but is still one item. */
    synchronized long jvmItems() {
        return Math.min(jvmItems, items);
    }

    /** Null if no item ran on the JVM. */
    synchronized String reason() {
        return reason;
    }

    synchronized Map<Exit, Long> deoptimizations() {
        return new LinkedHashMap<>(deoptimizations);
    }

    /** Adds the numbers of a finished operation. */
    synchronized void add(SundaStatistics other) {
        items += other.items;
        jvmItems += other.jvmItems();
        handedOver += other.handedOver;
        dispatches += other.dispatches;
        exits += other.exits;
        neverRanItems += other.neverRanItems;
        allocatedBytes += other.allocatedBytes;
        refills += other.refills;
        overflows += other.overflows;
        uploadedBytes += other.uploadedBytes;
        downloadedBytes += other.downloadedBytes;
        compileNanos += other.compileNanos;
        transferNanos += other.transferNanos;
        kernelNanos += other.kernelNanos;
        totalNanos += other.totalNanos;
    }

    /** The numbers by name, in the report's order. */
    synchronized Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        counters.put("items", items);
        counters.put("jvm_items", jvmItems());
        counters.put("handed_over", handedOver);
        counters.put("dispatches", dispatches);
        counters.put("deoptimizations", exits);
        counters.put("never_ran_items", neverRanItems);
        counters.put("allocated_bytes", allocatedBytes);
        counters.put("refills", refills);
        counters.put("overflows", overflows);
        counters.put("uploaded_bytes", uploadedBytes);
        counters.put("downloaded_bytes", downloadedBytes);
        counters.put("compile_ns", compileNanos);
        counters.put("transfer_ns", transferNanos);
        counters.put("kernel_ns", kernelNanos);
        counters.put("total_ns", totalNanos);
        return counters;
    }

    /** Spells out its methods, as the generated ones would start the method-handle machinery. */
    record Exit(String kind, String line) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Exit exit && kind.equals(exit.kind) && line.equals(exit.line);
        }

        @Override
        public int hashCode() {
            return kind.hashCode() ^ line.hashCode();
        }
    }
}
