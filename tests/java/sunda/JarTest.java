package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.SelfInstalling;

/** The jar is all that a user needs beside a JDK. */
class JarTest {
    private static final String OFFLOADED = SelfInstalling.OUTPUT;

    @TempDir
    private Path folder;

    @Test
    void isSmallAndKeepsToItsOwnPackage() throws IOException {
        assertTrue(Files.size(Jdk.JAR) <= 30_000_000);
        try (ZipFile jar = new ZipFile(Jdk.JAR.toFile())) {
            assertEquals(Set.of("META-INF", "sunda"),
                    jar.stream().map(entry -> entry.getName().split("/")[0]).collect(Collectors.toSet()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"libsunda.so", "libsunda_hook.so"})
    void needsOnlyTheCLibrary(String library) {
        Set<String> needed = matches("NEEDED.*\\[(.*)]", "readelf", "-d", "build/native/" + library);
        assertTrue(needed.remove("libc.so.6"));
        needed.removeIf(name -> name.matches("(libm|libdl|libpthread|librt|ld-linux.*)\\.so.*"));
        assertEquals(Set.of(), needed);
    }

    /** A missing one would show only as slowness, because the bridge falls back on any LinkageError. */
    @Test
    void exportsExactlyTheBridgesNativeMethods() throws IOException {
        Set<String> declared = new TreeSet<>();
        try (Stream<Path> files = Files.list(Path.of("java/bridge/src/main/java/java/util/stream"))) {
            // Only kernels run the library, whose native methods are the compiler's intrinsics.
            for (Path file : files.filter(name -> !name.toString().contains("SundaLibrary")).toList()) {
                String owner = "Java_java_util_stream_" + file.getFileName().toString().replace(".java", "_");
                Pattern.compile("(?m)^ +(?:\\w+ )*native \\S+ (\\w+)\\(").matcher(Files.readString(file)).results()
                        .forEach(method -> declared.add(owner + method.group(1)));
            }
        }
        assertEquals(declared, matches(" T (Java_\\w+)", "nm", "-D", "build/native/libsunda.so"));
    }

    @Test
    void worksFromAnyFolderWithAnEmptyEnvironment() throws IOException {
        Path jar = Files.copy(Jdk.JAR, Files.createDirectory(folder.resolve("my 100% #1 tools")).resolve("other.jar"));
        assertEquals(OFFLOADED, Outcome.of(List.of("env", "-i", "-C", folder.toString(), Jdk.current().java(),
                "-Duser.home=" + folder, "-javaagent:" + jar, "-Dsunda.device=cpu", "-cp", Jdk.PROGRAMS.toString(),
                SelfInstalling.class.getName())).quietOutput());
    }

    /** The mounts are in a namespace that ends with the process. */
    @ParameterizedTest
    @ValueSource(strings = {"ro", "noexec"})
    void copesWithAHomeAndATemporaryFolderThatAre(String option) {
        List<String> mounted = List.of("unshare", "--map-root-user", "--mount", "sh", "-c",
                "mount -t tmpfs -o mode=700,$0 none \"$1\" && shift && exec \"$@\"", option, folder.toString());
        assumeTrue(Outcome.of(Stream.concat(mounted.stream(), Stream.of("true")).toList()).status() == 0,
                "this user cannot make a mount namespace");
        Command program = Jdk.current().command(SelfInstalling.class, Jdk.AGENT, "-Dsunda.device=cpu",
                "-Duser.home=" + folder, "-Djava.io.tmpdir=" + folder);
        assertEquals(OFFLOADED, Outcome.of(Stream.of(mounted, List.of("env", "-i", Jdk.current().java()),
                program.words()).flatMap(List::stream).toList()).quietOutput());
    }

    private static Set<String> matches(String pattern, String... command) {
        return Pattern.compile(pattern).matcher(Outcome.of(List.of(command)).quietOutput()).results()
                .map(match -> match.group(1)).collect(Collectors.toCollection(TreeSet::new));
    }
}
