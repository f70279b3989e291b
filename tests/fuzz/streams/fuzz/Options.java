package fuzz;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line. */
record Options(long seed, int count, long seconds, String device, int jobs, String jar, String java,
        Duration shrinking, double leastOffloaded, Path failures, Path write, Path read, boolean prints,
        List<String> flags) {
    static final String USAGE = """
            usage: tests/fuzz/run-streams [OPTION VALUE]... [JVM FLAG]...
              --seed N          the first program's seed (1)
              --count N         how many programs (100)
              --seconds N       stop after so long, and count the programs that have finished
              --device NAME     cpu, sim or cuda; jvm checks the generator itself (sim)
              --jobs N          JVMs at once (one for each core)
              --jar FILE        Sunda (build/sunda.jar)
              --java FILE       the JVM to test (this one)
              --shrink SECONDS  the most time to spend on shrinking each failure (60)
              --offloaded SHARE fail if fewer programs than this run on the device (0)
              --failures DIR    where failing programs go (build/fuzz/failures)
              --print true      only print the programs
              --write FILE      only compile the programs, into this file
              --read FILE       run the programs in this file, which needs no javac
            JVM flags, such as -Dsunda.test.forceExits=true, go to the JVMs under test.""";

    /** @throws IllegalArgumentException if the command line is wrong */
    static Options parse(String[] args) {
        Map<String, String> given = new HashMap<>();
        List<String> flags = new ArrayList<>();
        for (int k = 0; k < args.length; k++) {
            if (args[k].startsWith("-") && !args[k].startsWith("--")) {
                flags.add(args[k]);
            } else if (USAGE.contains("  " + args[k] + " ") && k + 1 < args.length) {
                given.put(args[k], args[++k]);
            } else {
                throw new IllegalArgumentException(args[k] + " is not an option with a value");
            }
        }
        return new Options(Long.parseUnsignedLong(given.getOrDefault("--seed", "1")),
                Integer.parseInt(given.getOrDefault("--count", "100")),
                Long.parseLong(given.getOrDefault("--seconds", "" + Integer.MAX_VALUE)),
                given.getOrDefault("--device", "sim"),
                Integer.parseInt(given.getOrDefault("--jobs", "" + Runtime.getRuntime().availableProcessors())),
                given.getOrDefault("--jar", "build/sunda.jar"),
                given.getOrDefault("--java", System.getProperty("java.home") + "/bin/java"),
                Duration.ofSeconds(Long.parseLong(given.getOrDefault("--shrink", "60"))),
                Double.parseDouble(given.getOrDefault("--offloaded", "0")),
                Path.of(given.getOrDefault("--failures", "build/fuzz/failures")), path(given.get("--write")),
                path(given.get("--read")), Boolean.parseBoolean(given.get("--print")), flags);
    }

    private static Path path(String name) {
        return name == null ? null : Path.of(name);
    }
}
