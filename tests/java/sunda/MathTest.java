package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.MathSamples;

/** Has the native test of {@code Math} compare what each device computes with MPFR. */
class MathTest {
    private static final int SAMPLES = 5000;
    private static final String NATIVE_TEST = "build/native/native/device_code/math_test";

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "sim", "cuda"})
    void keepsTheBoundsOfItsJavadoc(String device, @TempDir Path folder) throws IOException {
        assumeTrue(Jdk.current().has(device), "there is no GPU");
        Path report = folder.resolve("report");
        String samples = Jdk.current().command(MathSamples.class).withArguments(SAMPLES)
                .run(Jdk.AGENT, "-Dsunda.device=" + device, "-Dsunda.report=" + report).quietOutput();
        assertEquals(0, Report.read(report).assertRanOn(device).total("jvm_items"));
        Outcome check = Outcome.of(List.of("env", "SUNDA_MATH_RESULTS=" + Files.writeString(folder.resolve("results"),
                samples), NATIVE_TEST, "--gtest_filter=Math.Devices*"));
        assertTrue(check.succeeded().out().contains("PASSED  ] 1 test"), check.out());
    }
}
