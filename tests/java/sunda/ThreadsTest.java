package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import sunda.programs.BlockingItems;
import sunda.programs.Callers;
import sunda.programs.Cancelling;
import sunda.programs.Crowd;
import sunda.programs.Endless;
import sunda.programs.Mixed;
import sunda.programs.Neighbours;
import sunda.programs.ShutDown;

/** Streams that many threads start at once, and a JVM that ends while a kernel runs. */
class ThreadsTest {
    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;
    /** More than most machines that run the tests have, so that there are more workers to go wrong. */
    private static final String PROCESSORS = "-XX:ActiveProcessorCount=8";

    static Stream<Arguments> crowds() {
        return Stream.of("cpu", "sim").flatMap(device -> Stream.concat(
                Stream.of("threads", "pools").map(kind -> Arguments.of(Jdk.current(), device, kind)),
                Jdk.all().stream().filter(jdk -> jdk.version() >= FIRST_WITH_VIRTUAL_THREADS)
                        .map(jdk -> Arguments.of(jdk, device, "virtual"))));
    }

    @ParameterizedTest
    @MethodSource("crowds")
    void manyThreadsDispatchAtOnce(Jdk jdk, String device, String kind) {
        Report report = jdk.command(Crowd.class, PROCESSORS).withArguments(kind).compareOn(device).assertRanOn(device);
        assertEquals(Crowd.TASKS * Mixed.STREAMS, report.entries().size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "sim"})
    void parallelStreamsNest(String device) {
        Report report = Jdk.current().command(Crowd.class, PROCESSORS).withArguments("nested").compareOn(device);
        List<Report.Entry> inner = report.entries().stream().filter(e -> e.site().startsWith("Mixed.java")).toList();
        assertEquals(Crowd.TASKS * Mixed.STREAMS, new Report(inner).assertRanOn(device).entries().size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "sim"})
    void anotherThreadLosesNoWrite(String device) {
        Jdk.current().command(Neighbours.class).expectOn(device, "true\n".repeat(4) + "20000\n").assertRanOn(device);
    }

    @ParameterizedTest
    @ValueSource(strings = {"interrupted", "initialising", "exiting", "small", "cramped"})
    void theCallerMayBe(String state) {
        for (String device : List.of("cpu", "sim")) {
            Command program = Jdk.current().command(Callers.class).withArguments(state);
            List<Report.Entry> all = program.compareOn(device).entries();
            new Report(all.subList(all.size() - Mixed.STREAMS, all.size())).assertRanOn(device);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "sim"})
    void aPoolMayBeShutDownWhileItemsResume(String device) {
        Report report = Jdk.current().command(ShutDown.class, PROCESSORS).expectOn(device, "true\n");
        assertTrue(report.total("deoptimizations") > 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "sim"})
    void anotherThreadSeesProgressAndCancels(String device) {
        Report report = Jdk.current().command(Cancelling.class).expectOn(device, "cancelled\n");
        assertEquals(device, report.get(0).device());
    }

    /** A test that runs in the background inherits an order to ignore SIGINT, which env takes back. */
    @ParameterizedTest
    @CsvSource({"cpu, exit, 3", "cpu, return, 0", "cpu, INT, 130", "cpu, TERM, 143", "sim, exit, 3", "sim, INT, 130"})
    void theJvmEndsDuringAKernel(String device, String ending, int status) {
        Command endless = Jdk.current().command(Endless.class, Jdk.CACHE, Jdk.AGENT, "-Dsunda.device=" + device);
        Stream<String> java = Stream.of("env", "--default-signal=INT", endless.jdk().java());
        assertEquals(new Outcome(status, "in a kernel\nhook\n", ""),
                Outcome.of(Stream.concat(java, endless.withArguments(ending).words().stream()).toList()));
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void aResumedItemLeavesItsCarrierFree(Jdk jdk) {
        assumeTrue(jdk.version() >= FIRST_WITH_VIRTUAL_THREADS, "this JDK has no virtual threads");
        Report report = jdk.command(BlockingItems.class, "-Djdk.virtualThreadScheduler.parallelism=2").compareOn("cpu");
        assertEquals(80, report.assertRanOn("cpu").total("deoptimizations"));
    }
}
