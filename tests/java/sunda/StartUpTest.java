package sunda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.Idle;
import sunda.programs.Retransforming;
import sunda.programs.SelfInstalling;
import sunda.programs.Sum;
import sunda.programs.Warming;

/** Settings, the ways to install Sunda, and the unpacking of its libraries. */
class StartUpTest {
    private static final String CPU = "-Dsunda.device=cpu";
    private static final String OFFLOADED = SelfInstalling.OUTPUT;

    private final Jdk current = Jdk.current();

    @TempDir
    private Path folder;

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void theAgentIsSilent(Jdk jdk) {
        assertEquals(Sum.OUTPUT, jdk.run(Sum.class, Jdk.AGENT).quietOutput());
        assertEquals(OFFLOADED, jdk.run(SelfInstalling.class, Jdk.AGENT, CPU, "-Xcheck:jni").quietOutput());
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void installNeedsNoAgent(Jdk jdk) {
        assertEquals(OFFLOADED, jdk.run(SelfInstalling.class, CPU, "--enable-native-access=ALL-UNNAMED").quietOutput());
    }

    @Test
    void theCompilerWaitsForAHotStream() {
        assertEquals("10000998 true false\n", current.run(Idle.class, Jdk.AGENT).quietOutput());
    }

    @Test
    void aHotStreamMovesToADevice() {
        List<Report.Entry> calls = current.command(Warming.class).expectOn("auto", "true\n").entries();
        assertNotEquals("jvm", calls.get(calls.size() - 1).device());
    }

    @Test
    void autoDoesWithoutAGpuThatIsMissing() {
        current.command(Sum.class).compareOn("auto:99", "-Dsunda.require=true").assertRanOn("cpu");
    }

    @Test
    void needsOnlyTheBaseModule() {
        assertEquals(OFFLOADED, current.run(SelfInstalling.class, CPU, "--limit-modules=java.base").quietOutput());
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void thePatchOutlastsAnotherAgent(Jdk jdk) throws IOException {
        String other = Sources.agent(folder, Retransforming.class);
        assertEquals(OFFLOADED, jdk.run(SelfInstalling.class, Jdk.AGENT, other, CPU).quietOutput());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Dsunda.device=gpu           | auto, auto:N, cuda, cuda:N, cpu, sim or jvm
            -Dsunda.device=cuda:-1       | auto, auto:N, cuda, cuda:N, cpu, sim or jvm
            -Dsunda.device=auto:first    | auto, auto:N, cuda, cuda:N, cpu, sim or jvm
            -Dsunda.device=cuda:99       | sunda:
            -Dsunda.devise=cpu           | The settings are sunda.device,
            -Dsunda.trace=yes            | true or false
            -Dsunda.deviceMemory=2x      | such as 2g
            -Dsunda.deviceMemory=9999999999t | such as 2g
            -Dsunda.compileTimeout=0     | from 1ms to 24h
            -Dsunda.compileTimeout=soon  | from 1ms to 24h
            -Dsunda.report=              | the name of a file
            -Dsunda.report=true          | the name of a file
            -Dsunda.report=/dev/null/x   | sunda.report cannot be written
            """)
    void aBadSettingStopsTheProgram(String setting, String message) {
        Outcome outcome = current.run(Sum.class, Jdk.AGENT, setting);
        outcome.assertFailsWith(message);
        assertEquals("", outcome.out());
    }

    @Test
    void settingsIgnoreCase() {
        assertEquals(OFFLOADED, current.run(SelfInstalling.class, Jdk.AGENT, "-Dsunda.DEVICE=Sim",
                "-Dsunda.deviceMemory=2G", "-Dsunda.trace=FALSE", "-Dsunda.cache=OFF").quietOutput());
    }

    @ParameterizedTest
    @CsvSource({"512MB, 60", "1.5g, 1.5M", "2 GiB, 90 s", "100000000, 60000ms"})
    void sizesAndTimesAreTakenAsPeopleWriteThem(String size, String time) {
        assertEquals(OFFLOADED, current.run(SelfInstalling.class, Jdk.AGENT, "-Dsunda.device=sim",
                "-Dsunda.deviceMemory=" + size, "-Dsunda.compileTimeout=" + time).quietOutput());
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "None"})
    void aWordForNoNamesNoFile(String no) {
        current.run(Sum.class, Jdk.AGENT, CPU, "-Dsunda.cache=" + no, "-Dsunda.report=" + no).quietOutput();
        assertFalse(Files.exists(Path.of(no)));
    }

    @Test
    void theJarKnowsItsVersion() {
        assertTrue(current.run("-jar", Jdk.JAR.toString(), "--version").quietOutput().matches("sunda [0-9.]+\n"));
    }

    @Test
    void aPathMayStartAtHome() {
        current.run(Sum.class, Jdk.AGENT, CPU, "-Duser.home=" + folder, "-Dsunda.report=~/my report").quietOutput();
        Report.read(folder.resolve("my report")).assertRanOn("cpu");
    }

    @Test
    void theCacheIsOneFolderWhateverItsName() throws IOException {
        assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "this locale has only ASCII names");
        Path cache = folder.resolve(Character.toString(0x1F30B));
        current.run(Sum.class, Jdk.AGENT, CPU, "-Dsunda.cache=" + cache).quietOutput();
        assertEquals(List.of(cache), list(folder));
        assertTrue(Files.isDirectory(cache.resolve("kernels")));
    }

    @Test
    void staysOffUnderASecurityManager() {
        assumeTrue(current.run("-Djava.security.manager", "-version").status() == 0, "this JDK has none");
        assertEquals(Sum.OUTPUT, current.run(Sum.class, Jdk.AGENT, "-Djava.security.manager").succeeded().out());
    }

    @Test
    void staysOffWithoutItsLibraries() throws IOException {
        Path jar = Files.copy(Jdk.JAR, folder.resolve("foreign.jar"));
        try (FileSystem contents = FileSystems.newFileSystem(jar, Map.of());
                Stream<Path> files = Files.walk(contents.getPath("sunda/native"))) {
            for (Path library : files.filter(Files::isRegularFile).toList()) {
                Files.delete(library);
            }
        }
        String[] program = {"-javaagent:" + jar, "-cp", Jdk.PROGRAMS.toString(), SelfInstalling.class.getName()};
        assertEquals("false false\n" + Sum.OUTPUT + "0 0 0 0\n", current.run(program).quietOutput());
        current.run(CPU, program[0], program[1], program[2], program[3]).assertFailsWith("the jar has no");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut short", "damaged"})
    void loadsNoLibraryThatIs(String fault) throws IOException {
        Path jar = Files.copy(Jdk.JAR, folder.resolve("broken.jar"));
        try (FileSystem contents = FileSystems.newFileSystem(jar, Map.of())) {
            Path library = contents.getPath("sunda/native/linux-x86_64/libsunda.so.lz4");
            byte[] bytes = Files.readAllBytes(library);
            bytes[bytes.length / 2]++;
            Files.write(library, "damaged".equals(fault) ? bytes : Arrays.copyOf(bytes, bytes.length / 4));
        }
        current.run("-javaagent:" + jar, CPU, "-Dsunda.cache=" + folder, "-version").assertFailsWith(fault);
    }

    @Test
    void copesWithUnusableFolders() throws IOException {
        Path file = Files.createFile(folder.resolve("not a folder"));
        assertEquals(OFFLOADED, current.run(SelfInstalling.class, Jdk.AGENT, CPU, "-Dsunda.cache=" + file,
                "-Djava.io.tmpdir=" + file, "-Duser.home=" + folder).succeeded().out());
        assertEquals(List.of(file), list(folder));
    }

    @Test
    void replacesADamagedLibrary() throws IOException {
        String cache = "-Dsunda.cache=" + folder;
        current.run(Sum.class, Jdk.AGENT, CPU, cache).succeeded();
        Path library = list(folder.resolve("native")).get(0);
        byte[] intact = Files.readAllBytes(library);
        Files.write(library, new byte[intact.length]);
        assertEquals(OFFLOADED, current.run(SelfInstalling.class, Jdk.AGENT, CPU, cache).quietOutput());
        assertArrayEquals(intact, Files.readAllBytes(library));
    }

    @Test
    void keepsNoLibraryWhereOthersCanWrite() throws IOException {
        Path shared = Files.createDirectory(folder.resolve("native"));
        Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertEquals(OFFLOADED,
                current.run(SelfInstalling.class, Jdk.AGENT, CPU, "-Dsunda.cache=" + folder).quietOutput());
        assertTrue(list(shared).isEmpty());
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
