package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.LostScope;
import sunda.programs.Mixed;

/** A device that fails changes where the items run, and nothing else. */
class FaultsTest {
    private static final String CAUSE = "as sunda.test.fault asked";

    private final Command mixed = Jdk.current().command(Mixed.class);

    @ParameterizedTest
    @ValueSource(strings = {"allocate", "load", "upload", "download", "clear", "launch", "wait"})
    void eachKindOfCallMayFail(String call) {
        Report report = mixed.compareOn("sim", "-Dsunda.test.fault=" + call + ":2");
        assertEquals(1, failures(report).size(), report.toString());
        assertEquals("sim", report.get(Mixed.STREAMS - 1).device());
    }

    /** A soak test fails each call in turn, and a quick one samples them. */
    @ParameterizedTest
    @ValueSource(strings = {"", "+"})
    void everyCallMayFail(String loss) {
        int call = 1;
        for (; !failures(mixed.compareOn("sim", "-Dsunda.test.fault=any:" + call + loss)).isEmpty();
                call += Soak.either(13, 1)) {
            assertTrue(call < 1000, "the program makes no such number of calls");
        }
        assertTrue(call > 5 * Mixed.STREAMS, "call " + call + " failed, and the report does not say so");
        System.out.println("Faults were injected up to call " + call + loss);
    }

    @Test
    void aLostDeviceLeavesAllToTheJvm() {
        Report report = mixed.compareOn("sim", "-Dsunda.test.fault=launch+");
        assertEquals(Mixed.STREAMS, failures(report).size(), report.toString());
        assertEquals(report.total("items"), report.total("jvm_items"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "+"})
    void aScopeIsRightOrSaysThatItsDataIsLost(String loss) {
        Set<String> outputs = new TreeSet<>();
        for (int call = 1; call < 40; call += Soak.either(4, 1)) {
            String output = Jdk.current().command(LostScope.class)
                    .run(Jdk.AGENT, "-Dsunda.device=sim", "-Dsunda.test.fault=any:" + call + loss).quietOutput();
            outputs.add(output.matches("the device failed.*keepOnDevice.* is lost.*\n") ? "lost" : output);
        }
        assertEquals(Set.of("lost", "true\n"), outputs);
    }

    /** The report gives one reason for a stream, which may be that of an earlier exit. */
    private static List<Report.Entry> failures(Report report) {
        return report.entries().stream().filter(entry -> entry.reason().contains(CAUSE)
                || entry.count("jvm_items") > entry.count("deoptimizations")).toList();
    }
}
