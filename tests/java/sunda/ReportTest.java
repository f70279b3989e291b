package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.AlwaysExiting;
import sunda.programs.StaysOnJvm;
import sunda.programs.Sum;

/** The ways in which Sunda says what it did. */
class ReportTest {
    private static final String CPU = "-Dsunda.device=cpu";

    private final Jdk jdk = Jdk.current();

    @TempDir
    private Path folder;

    @Test
    void aRecordSaysWhereTheStreamRan() throws IOException {
        Path report = Files.writeString(folder.resolve("report.jsonl"), "from an earlier run\n");
        jdk.run(Sum.class, Jdk.AGENT, CPU, "-Dsunda.report=" + report).quietOutput();
        assertEquals(List.of(List.of("Sum.java:13", "cpu", 1000L, 0L)), Report.read(report).entries().stream()
                .map(e -> List.of(e.site(), e.device(), e.count("items"), e.count("jvm_items"))).toList());
    }

    @Test
    void aFileNameStaysText() throws IOException {
        String name = "a \"b\"\t\\c.java";
        Path source = Files.writeString(folder.resolve(name), """
                class Odd {
                    public static void main(String[] arguments) {
                        java.util.stream.IntStream.range(0, 10).parallel().sum();
                    }
                }""");
        Path report = folder.resolve("report.jsonl");
        jdk.run(Jdk.AGENT, "-Dsunda.device=jvm", "-Dsunda.report=" + report, source.toString()).succeeded();
        Report.Entry entry = Report.read(report).get(0);
        assertEquals(name + ":3", entry.site());
        assertEquals(name + ":3 runs under sunda.device=jvm", entry.reason());
    }

    @Test
    void requireThrowsOnlyForAStreamThatStaysOnTheJvm() {
        assertEquals(Sum.OUTPUT, jdk.run(Sum.class, Jdk.AGENT, "-Dsunda.require=true").quietOutput());
        jdk.run(StaysOnJvm.class, Jdk.AGENT, "-Dsunda.require=true")
                .assertFailsWith("sunda.require is set, but StaysOnJvm.java:21 reads from a java.util.PriorityQueue");
        jdk.run(AlwaysExiting.class, Jdk.AGENT, "-Dsunda.require=true").assertFailsWith("System.nanoTime");
    }

    @Test
    void theFlightRecorderGetsAnEvent() throws IOException {
        Path recording = folder.resolve("recording.jfr");
        jdk.run(Sum.class, Jdk.AGENT, CPU, "-XX:StartFlightRecording:filename=" + recording).succeeded();
        List<RecordedEvent> events = RecordingFile.readAllEvents(recording).stream()
                .filter(event -> "sunda.Stream".equals(event.getEventType().getName())).toList();
        assertEquals(List.of("Sum.java:13 cpu 1000"), events.stream()
                .map(e -> e.getString("site") + " " + e.getString("device") + " " + e.getLong("items")).toList());
    }

    @Test
    void theSummaryPutsTheSlowestSiteFirst() throws IOException {
        Path report = Files.writeString(folder.resolve("report.jsonl"), """
                {"site":"A.java:1","device":"cpu","items":1000,"jvm_items":0,"total_ms":1.5}
                {"site":"B.java:2","device":"cuda","items":600,"jvm_items":1,"total_ms":2,"reason":"B.java:7 rare"}
                {"site":"B.java:2","device":"cuda","items":400,"jvm_items":49,"total_ms":1e0,"reason":"B.java:9 often"}
                """);
        assertLinesMatch(List.of("site .*", "B.java:2 +cuda +2 +1,000 +5.0% +3.0  B.java:9 often",
                "A.java:1 +cpu +1 +1,000 +0.0% +1.5"), summarise(report).quietOutput().lines().toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"site\":\"A.java:1\"", "{}", "text", "{\"site\":1}", "{\"a\":\"\\u12\"}", "{} {}"})
    void theSummaryNamesABadLine(String line) throws IOException {
        summarise(Files.writeString(folder.resolve("bad"), "\n" + line)).assertFailsWith("bad:2 is not a record");
    }

    @Test
    void theSummaryNamesAMissingFile() {
        summarise(folder.resolve("absent")).assertFailsWith("absent (No such file");
    }

    @Test
    void devicesListsEachDevice() {
        String devices = jdk.run("-jar", Jdk.JAR.toString(), "devices").quietOutput();
        assertTrue(devices.contains("cpu") && devices.contains("cuda"), devices);
    }

    private Outcome summarise(Path report) {
        return jdk.run("-jar", Jdk.JAR.toString(), "report", report.toString());
    }
}
