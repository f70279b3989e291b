package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sunda.programs.ContendedTickets;

class AtomicsTest {
    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void noUpdateIsLostToAnotherThread(Jdk jdk, @TempDir Path folder) {
        Path report = folder.resolve("report");
        Outcome outcome = jdk.run(ContendedTickets.class, Jdk.AGENT, "-Dsunda.device=cpu", "-Dsunda.report=" + report);
        assertEquals("[100100, 100100, 100100, 100100] true\n", outcome.quietOutput());
        assertTrue(Report.read(report).entries().stream().anyMatch(entry -> "cpu".equals(entry.device())));
    }
}
