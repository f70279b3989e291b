package sunda;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The programs in tests/cases print what they print on the stock JVM, and run on the device that was asked for. */
class CasesTest {
    private static final String ALL = "tests/cases";
    /** The library's cases take longer to compile than all the others together. */
    private static final List<String> QUICK = Soak.IS_ON ? List.of(ALL)
            : folders("core", "deopt", "objects", "pipelines", "streams");
    private static final String FORCE_EXITS = "--jvm-flag=-Dsunda.test.forceExits=true";
    private static final List<String> DEVICES = List.of("cpu", "sim", "cuda");
    private static final boolean HAS_GPU = Jdk.current().has("cuda");

    @TempDir
    private static Path expected;

    static List<String> devices() {
        return DEVICES;
    }

    /** Unless soaking, the other JDKs take turns on cpu and sim, and the test of PTX stands for this one on sim. */
    static Stream<Arguments> jdksAndDevices() {
        List<Jdk> jdks = Jdk.all();
        return jdks.stream().flatMap(jdk -> {
            boolean skipsSim = (jdks.indexOf(jdk) - jdks.indexOf(Jdk.current())) % 2 == 0;
            return DEVICES.stream().filter(device -> Soak.IS_ON || !device.equals(skipsSim ? "sim" : "cpu"))
                    .map(device -> Arguments.of(jdk, device));
        });
    }

    @ParameterizedTest
    @MethodSource("jdksAndDevices")
    void runOnTheDevice(Jdk jdk, String device) {
        check(jdk, device, List.of(ALL));
    }

    @Test
    void areRightUnderAuto() {
        check(Jdk.current(), "auto", folders("pipelines", "streams", "deopt"), "--output-only");
    }

    @ParameterizedTest
    @MethodSource("devices")
    void surviveForcedExits(String device) {
        stress(device, "deoptimizations", QUICK, FORCE_EXITS);
    }

    @Test
    void breakNoRuleOfJni() {
        check(Jdk.current(), "sim", folders("deopt", "objects"), "--jvm-flag=-Xcheck:jni");
    }

    @ParameterizedTest
    @MethodSource("devices")
    void surviveRoomForOneRecord(String device) {
        stress(device, "never_ran_items", folders("deopt"), "--jvm-flag=-Dsunda.test.records=1");
    }

    @ParameterizedTest
    @MethodSource("devices")
    void surviveACollectionBeforeResuming(String device) {
        stress(device, "deoptimizations", folders("deopt"), "--jvm-flag=-Dsunda.test.gcBeforeResume=true");
    }

    @ParameterizedTest
    @MethodSource("devices")
    void surviveASmallPool(String device) {
        stress(device, "overflows", folders("objects"), "--jvm-flag=-Dsunda.test.poolBytes=262144");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void runAtOtherVectorWidths(int lanes) {
        check(Jdk.current(), "cpu", QUICK, "--jvm-flag=-Dsunda.test.lanes=" + lanes);
    }

    @Test
    void runWithAnIterationInEachLane() {
        check(Jdk.current(), "cpu", folders("core", "deopt"), "--jvm-flag=-Dsunda.test.byIteration=true");
    }

    @Test
    void haveValidPtx(@TempDir Path dump) throws IOException {
        check(Jdk.current(), "sim", QUICK, "--jvm-flag=-Dsunda.test.dump=" + dump);
        Optional<File> ptxas = Stream.of((System.getenv("PATH") + ":/usr/local/cuda/bin").split(":"))
                .map(folder -> new File(folder, "ptxas")).filter(File::canExecute).findFirst();
        assumeTrue(ptxas.isPresent(), "ptxas is not installed");
        try (Stream<Path> files = Files.walk(dump)) {
            List<String> kernels = files.map(Path::toString).filter(name -> name.endsWith(".ptx")).toList();
            assertFalse(kernels.isEmpty(), "no PTX was dumped");
            for (String kernel : kernels) {
                String ptx = Files.readString(Path.of(kernel));
                assertFalse(ptx.contains("neg.s") || ptx.contains("abs.s"), kernel + " has what ptxas gets wrong");
                Outcome.of(List.of(ptxas.get().getPath(), "-arch=sm_90", "-O0", "-o", kernel + ".cubin", kernel))
                        .succeeded();
            }
        }
    }

    private static List<String> folders(String... names) {
        return Stream.of(names).map(name -> ALL + "/" + name).toList();
    }

    /** Items may leave the device here, and the counter shows that the test mode had its effect. */
    private static void stress(String device, String counter, List<String> folders, String flag) {
        check(Jdk.current(), device, folders, flag, "--output-only", "--expect=" + counter);
    }

    private static void check(Jdk jdk, String device, List<String> folders, String... arguments) {
        assumeTrue(HAS_GPU || !"cuda".equals(device), "there is no GPU");
        List<String> command = new ArrayList<>(List.of("tools/check", "cases"));
        command.addAll(folders);
        command.addAll(List.of(arguments));
        File outputs = expected.resolve("jdk" + jdk.version()).toFile();
        outputs.mkdir();
        command.add("--expected=" + outputs);
        command.addAll(List.of("--java=" + jdk.java(), "--device=" + device, "--jvm-flag=" + Jdk.CACHE));
        Outcome.of(command).succeeded();
    }
}
