package sunda;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installed JDK, on which tests start programs. */
record Jdk(int version, Path home) {
    static final Path JAR = Path.of("build/sunda.jar").toAbsolutePath();
    static final String AGENT = "-javaagent:" + JAR;
    /** Tests leave the user's own cache alone. */
    static final String CACHE = "-Dsunda.cache=" + Path.of("build/test-cache").toAbsolutePath();
    static final Path PROGRAMS = Path.of("build/java/test-classes").toAbsolutePath();

    private static final int OLDEST = 17;
    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    static Jdk current() {
        return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
    }

    /** One of each version: the current one, those in /usr/lib/jvm, and those that SUNDA_TEST_JDKS lists. */
    static List<Jdk> all() {
        List<File> homes = new ArrayList<>(List.of(current().home.toFile()));
        Stream.of(System.getenv().getOrDefault("SUNDA_TEST_JDKS", "").split(":")).map(File::new).forEach(homes::add);
        Stream.ofNullable(new File("/usr/lib/jvm").listFiles()).flatMap(Stream::of).sorted().forEach(homes::add);
        Map<Integer, Jdk> jdks = new TreeMap<>();
        for (File home : homes) {
            int version = versionOf(home.toPath());
            if (version >= OLDEST) {
                jdks.putIfAbsent(version, new Jdk(version, home.toPath()));
            }
        }
        return List.copyOf(jdks.values());
    }

    String java() {
        return home.resolve("bin/java").toString();
    }

    boolean has(String device) {
        return run(AGENT, "-Dsunda.device=" + device, "-version").status() == 0;
    }

    Outcome run(String... arguments) {
        return Outcome.of(Stream.concat(Stream.of(java(), CACHE), Stream.of(arguments)).toList());
    }

    Outcome run(Class<?> program, String... flags) {
        return command(program).run(flags);
    }

    Command command(String... words) {
        return new Command(this, List.of(words));
    }

    /** The command that runs one of the test programs. */
    Command command(Class<?> program, String... flags) {
        return command(flags).withArguments("-cp", PROGRAMS + ":" + JAR, program.getName());
    }

    @Override
    public String toString() {
        return "JDK " + version;
    }

    private static int versionOf(Path home) {
        if (!Files.isExecutable(home.resolve("bin/java")) || !Files.exists(home.resolve("release"))) {
            return 0;
        }
        try {
            Matcher matcher = VERSION.matcher(Files.readString(home.resolve("release")));
            return matcher.find() ? Integer.parseInt(matcher.group(1)) : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
