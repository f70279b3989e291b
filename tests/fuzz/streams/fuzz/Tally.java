package fuzz;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Adds up verdicts. Thread-safe. */
final class Tally {
    private static final int REASONS_SHOWN = 12;

    private final Map<String, Integer> reasons = new HashMap<>();
    private final Map<String, Long> examples = new HashMap<>();
    private int programs;
    private int failures;
    private int offloaded;
    private long items;
    private long jvmItems;
    private Duration longest = Duration.ZERO;
    private long slowestSeed;

    synchronized void add(long seed, Verdict verdict, Duration time) {
        if (time.compareTo(longest) > 0) {
            longest = time;
            slowestSeed = seed;
        }
        programs++;
        failures += verdict.failure() == null ? 0 : 1;
        offloaded += verdict.isOffloaded() ? 1 : 0;
        items += verdict.items();
        jvmItems += verdict.jvmItems();
        if (!verdict.isOffloaded() && verdict.reason() != null) {
            String reason = verdict.reason().replaceFirst("^\\S+:\\d+ ", "");
            reasons.merge(reason, 1, Integer::sum);
            examples.putIfAbsent(reason, seed);
        }
    }

    synchronized boolean passes(double leastOffloaded) {
        return programs > 0 && failures == 0 && offloaded >= leastOffloaded * programs;
    }

    synchronized void print(String device) {
        reasons.entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(REASONS_SHOWN).forEach(reason -> System.out.printf("%6d mostly on the JVM, as seed %d: %s%n",
                        reason.getValue(), examples.get(reason.getKey()), reason.getKey()));
        System.out.printf("The slowest was seed %d, in %d ms.%n", slowestSeed, longest.toMillis());
        System.out.printf(Locale.ROOT, "%d programs, %d failed. %.1f%% ran mostly on %s, and %.1f%% of %d items did.%n",
                programs, failures, 100.0 * offloaded / programs, device, 100.0 * (items - jvmItems) / items, items);
    }
}
