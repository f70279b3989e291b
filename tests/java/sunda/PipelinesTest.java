package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sunda.programs.Escaping;
import sunda.programs.Expanding;
import sunda.programs.Impatient;
import sunda.programs.Interference;
import sunda.programs.LongFold;
import sunda.programs.ManyWindows;
import sunda.programs.OddSources;
import sunda.programs.Overrides;
import sunda.programs.StaysOnJvm;

/** Pipelines that tests/cases cannot hold, as they do not run wholly on a device or need flags of their own. */
class PipelinesTest {
    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void refusalsNameTheirCause(Jdk jdk) {
        List<Report.Entry> entries = jdk.command(StaysOnJvm.class).compareOn("cpu").entries();
        List<String> causes = List.of("PriorityQueue", "Squares", "no stage to offload", "before a search",
                "before toArray", "limit, skip");
        assertEquals(causes.size() + 2, entries.size());
        for (int i = 0; i < entries.size(); i++) {
            Report.Entry entry = entries.get(i);
            assertEquals("jvm", entry.device());
            assertEquals(i < causes.size() ? 2000 : 0, entry.count("jvm_items"), entry.toString());
            if (i < causes.size()) {
                String reason = entry.reason();
                assertTrue(reason.startsWith(entry.site() + " ") && reason.contains(causes.get(i)), reason);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void exceptionsAreTheJdksAndEachStreamHasOneRecord(Jdk jdk) {
        assertEquals(12, jdk.command(Interference.class).compareOn("cpu").entries().size());
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void exceptionsFromResumedFramesAreJavas(Jdk jdk) {
        for (String device : List.of("cpu", "sim")) {
            Report report = jdk.command(Escaping.class, "-XX:-OmitStackTraceInFastThrow").compareOn(device);
            assertEquals(10, report.assertRanOn(device).entries().size());
            report.entries().forEach(entry -> assertTrue(entry.count("deoptimizations") > 0, entry.toString()));
        }
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void expandingAndNestedStreamsAreRight(Jdk jdk) {
        Report report = jdk.command(Expanding.class).compareOn("cpu");
        assertEquals(8, report.entries().size());
        assertEquals("cpu", report.get(1).device());
        assertEquals("cpu", report.get(7).device());
    }

    @Test
    void aStreamRunsOnTheJvmUntilALateKernelIsReady() {
        Report report = Jdk.current().command(Impatient.class)
                .expectOn("sim", "333283335000\n", "-Dsunda.compileTimeout=1ms", "-Dsunda.cache=off");
        assertEquals("jvm", report.get(0).device());
        assertTrue(report.get(0).reason().contains("0.001 s of sunda.compileTimeout"), report.get(0).reason());
        assertEquals("sim", report.get(report.entries().size() - 1).device());
    }

    @Test
    void anOrderedFoldForgetsItsExits() {
        Report report = Jdk.current().command(LongFold.class, "-Xmx32m").compareOn("cpu").assertRanOn("cpu");
        assertEquals(1_000_000, report.total("deoptimizations"));
    }

    @Test
    void windowsKeepMemoryBounded() {
        Report report = Jdk.current().command(ManyWindows.class, "-Xmx64m").compareOn("cpu").assertRanOn("cpu");
        assertEquals(0, report.total("jvm_items"));
        assertEquals(20_000_003, report.get(2).count("handed_over"));
        assertEquals((1L << 32) + 16, report.get(4).count("items"));
    }

    @Test
    void theJdksClassesMayHaveSubclasses() {
        Report report = Jdk.current().command(Overrides.class).compareOn("cpu");
        assertEquals(List.of("cpu", "cpu"), report.entries().stream().map(Report.Entry::device).toList());
    }

    @Test
    void sourcesMayBeUsedOrEndless() {
        Report report = Jdk.current().command(OddSources.class).compareOn("cpu");
        assertEquals(List.of("jvm", "jvm", "jvm", "cpu"), report.entries().stream().map(Report.Entry::device).toList());
    }
}
