package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.ContendedTickets;
import sunda.programs.Quitting;
import sunda.programs.Signals;

class AtomicsTest {
    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void noUpdateIsLostToAnotherThread(Jdk jdk, @TempDir Path folder) {
        Path report = folder.resolve("report");
        Outcome outcome = jdk.run(ContendedTickets.class, Jdk.AGENT, "-Dsunda.device=cpu", "-Dsunda.report=" + report);
        assertEquals("[100100, 100100, 100100, 100100] true\n", outcome.quietOutput());
        assertTrue(Report.read(report).entries().stream().anyMatch(entry -> "cpu".equals(entry.device())));
    }

    /** A round that another thread gets in the way of runs on the JVM, so not all must stay on the device. */
    @ParameterizedTest
    @ValueSource(strings = {"publish", "slots", "stores", "tallies", "acquire", "flags", "latch", "marks"})
    void anotherThreadSeesJavasOrder(String signal) {
        for (String device : List.of("cpu", "sim")) {
            Report report = Jdk.current().command(Signals.class).withArguments(signal).expectOn(device, "0\n");
            assertTrue(report.total("jvm_items") < report.total("items"), report.get(0).toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spinLock", "borrow", "semaphore"})
    void aLockKeepsItsStreamOnTheJvm(String lock) {
        Report report = Jdk.current().command(Signals.class).withArguments(lock).expectOn("cpu", "0\n");
        assertTrue(report.get(0).reason().contains("a lock that is built from atomics"), report.get(0).toString());
    }

    @Test
    void theJvmEndsWhileCommitsSuspendThreads() {
        for (int run = 0; run < Soak.either(8, 50); run++) {
            assertEquals("cpu", Jdk.current().command(Quitting.class).expectOn("cpu", "").get(0).device());
        }
    }
}
