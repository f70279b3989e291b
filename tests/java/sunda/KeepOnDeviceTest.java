package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.Scopes;

class KeepOnDeviceTest {
    private static final String EXPECTED = Jdk.current().run(Scopes.class).succeeded().out();
    private static final String SIM = "-Dsunda.device=sim";
    private static final long ARRAY_BYTES = 400_000;

    @Test
    void arraysGoUpOnlyAtFirstAndAfterASync() {
        long uploaded = uploadedBytes(SIM);
        assertTrue(uploaded >= 5 * ARRAY_BYTES && uploaded < 6 * ARRAY_BYTES, uploaded + " bytes");
    }

    @Test
    void arraysThatDoNotFitMoveWithEachStream() {
        assertTrue(uploadedBytes(SIM, "-Dsunda.deviceMemory=300k") > 10 * ARRAY_BYTES);
    }

    @Test
    void forcedExitsChangeNothing() {
        assertTrue(uploadedBytes(SIM, "-Dsunda.test.forceExits=true") > 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "auto", "jvm"})
    void theProgramRunsWithoutAGpu(String device) {
        assertEquals(EXPECTED,
                Jdk.current().run(Scopes.class, Jdk.AGENT, "-Dsunda.device=" + device).succeeded().out());
    }

    private static long uploadedBytes(String device, String... more) {
        String[] flags = new String[more.length + 2];
        flags[0] = Jdk.AGENT;
        flags[1] = device;
        System.arraycopy(more, 0, flags, 2, more.length);
        Outcome outcome = Jdk.current().run(Scopes.class, flags).succeeded();
        assertEquals(EXPECTED, outcome.out());
        return Long.parseLong(outcome.err().strip());
    }
}
