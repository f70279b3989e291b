package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sunda.programs.Expanding;
import sunda.programs.Interference;
import sunda.programs.ManyWindows;
import sunda.programs.StaysOnJvm;

/** Pipelines that tests/cases cannot hold, as they do not run wholly on a device or need flags of their own. */
class PipelinesTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void refusalsNameTheirCause(Jdk jdk) throws IOException {
        List<Map<String, Object>> records = compare(jdk, StaysOnJvm.class);
        List<String> causes = List.of("LinkedList", "Squares", "no stage to offload", "before a search",
                "before toArray", "limit, skip");
        assertEquals(causes.size() + 2, records.size());
        for (int i = 0; i < records.size(); i++) {
            Map<String, Object> record = records.get(i);
            assertEquals("jvm", record.get("device"));
            assertEquals(i < causes.size() ? 2000.0 : 0.0, record.get("jvm_items"), record.toString());
            if (i < causes.size()) {
                String reason = (String) record.get("reason");
                assertTrue(reason.startsWith(record.get("site") + " ") && reason.contains(causes.get(i)), reason);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void exceptionsAreTheJdksAndEachStreamHasOneRecord(Jdk jdk) throws IOException {
        assertEquals(10, compare(jdk, Interference.class).size());
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void expandingAndNestedStreamsAreRight(Jdk jdk) throws IOException {
        List<Map<String, Object>> records = compare(jdk, Expanding.class);
        assertEquals(8, records.size());
        assertEquals("cpu", records.get(1).get("device"));
        assertEquals("cpu", records.get(7).get("device"));
    }

    @Test
    void windowsKeepMemoryBounded() throws IOException {
        List<Map<String, Object>> records = compare(Jdk.current(), ManyWindows.class);
        for (Map<String, Object> record : records) {
            assertEquals(List.of("cpu", 0.0), List.of(record.get("device"), record.get("jvm_items")));
        }
        assertEquals(20_000_003.0, records.get(2).get("handed_over"));
        assertEquals(0x1p32 + 16, records.get(4).get("items"));
    }

    /** Asserts that the program prints the same with Sunda as without, and returns its report. */
    private List<Map<String, Object>> compare(Jdk jdk, Class<?> program) throws IOException {
        Path report = folder.resolve("report.jsonl");
        assertEquals(jdk.run(program, "-Xmx64m").quietOutput(),
                jdk.run(program, "-Xmx64m", Jdk.AGENT, "-Dsunda.device=cpu", "-Dsunda.report=" + report).quietOutput());
        return Outcome.records(report);
    }
}
