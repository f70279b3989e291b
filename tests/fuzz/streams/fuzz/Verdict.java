package fuzz;

/**
 * How one program fared.
 *
 * @param failure null if it agreed with the JVM
 * @param reason why items ran on the JVM, or null
 */
record Verdict(String failure, long items, long jvmItems, String reason) {
    private static final String PREFIX = "verdict\t";

    static Verdict failed(String failure) {
        return new Verdict(failure, 0, 0, null);
    }

    /** Null for any other line. */
    static Verdict parse(String line) {
        if (!line.startsWith(PREFIX)) {
            return null;
        }
        String[] parts = line.split("\t", -1);
        return new Verdict(parts[1].isEmpty() ? null : parts[1], Long.parseLong(parts[2]), Long.parseLong(parts[3]),
                parts[4].isEmpty() ? null : parts[4]);
    }

    String line() {
        return PREFIX + printable(failure) + "\t" + items + "\t" + jvmItems + "\t" + printable(reason);
    }

    /** At least half of its items ran on the device from start to end. */
    boolean isOffloaded() {
        return items > 0 && 2 * jvmItems <= items;
    }

    private static String printable(String text) {
        return text == null ? "" : text.replaceAll("[^ -~]", "?");
    }
}
