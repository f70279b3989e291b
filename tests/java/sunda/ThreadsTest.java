package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

    @Test
    void aLongChainOfValuesCompilesOnASmallStack(@TempDir Path folder) throws IOException {
        Sources.compile(folder, Map.of("Chain.java", """
                public class Chain {
                    static int advance(int x) { STEPS return x; }

                    static int item(int[] cells, int[] weights, int i) {
                        int offset = advance(i) - 20_000, sum = 0;
                        for (int weight : weights) for (int k = 0; k < 8; k++) sum += cells[offset + k] * weight;
                        return sum;
                    }

                    public static void main(String[] arguments) {
                        int[] cells = java.util.stream.IntStream.range(0, 2000).toArray(), weights = {1, 2, 3};
                        new Thread(null, () -> System.out.println(java.util.stream.IntStream.range(0, 1000).parallel()
                                .map(i -> item(cells, weights, i)).sum()), "small", 512 << 10).start();
                    }
                }""".replace("STEPS", "x++;".repeat(20_000))));
        Jdk.current().command("-cp", folder.toString(), "Chain").compareOn("cpu").assertRanOn("cpu");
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
