package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sunda.programs.Dispatches;
import sunda.programs.LargeValues;
import sunda.programs.Mixed;
import sunda.programs.MovingArrays;
import sunda.programs.TightHeap;

/** Collectors, object layouts, and the memory that Sunda leaves to the program. */
class HeapTest {
    private static final long MEGABYTE = 1 << 20;

    static Stream<Arguments> configurations() {
        return onEachJdk("-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC", "-XX:+UseZGC",
                "-XX:+UseShenandoahGC", "-XX:-UseCompressedOops", "-XX:+UseCompactObjectHeaders", "-Xcheck:jni");
    }

    static Stream<Arguments> stallingCollectors() {
        return onEachJdk("-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC");
    }

    @ParameterizedTest
    @MethodSource("configurations")
    void anyConfigurationWillDo(Jdk jdk, String flag) {
        assumeTrue(jdk.run(flag, "-version").status() == 0, "this JDK lacks the option");
        for (String device : List.of("cpu", "sim")) {
            Report report = jdk.command(Mixed.class).compareOn(device, flag, "-Dsunda.test.gcBeforeResume=true");
            assertTrue(report.assertRanOn(device).total("deoptimizations") > 0);
        }
    }

    /** Pinning an array keeps these collectors from running, and an allocation that meets that too often fails. */
    @ParameterizedTest
    @MethodSource("stallingCollectors")
    void aTightHeapIsEnough(Jdk jdk, String collector) {
        jdk.command(TightHeap.class, collector, "-Xmx256m").withArguments(Soak.either(500, 10_000))
                .expectOn("cpu", "true 2400\n").assertRanOn("cpu");
    }

    /** The heap is resident from the start, and the JIT compiler that needs most memory is off. */
    @ParameterizedTest
    @CsvSource({"cpu, 60000", "sim, 18000"})
    void dispatchesLeakNothing(String device, int streams) {
        List<Long> growth = Jdk.current().command(Dispatches.class).withArguments(Soak.either(streams, 1_000_000))
                .run(Jdk.AGENT, "-Dsunda.device=" + device, "-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch",
                        "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                .quietOutput().lines().map(Long::valueOf).toList();
        System.out.println(device + " grew by " + growth.get(0) + " resident and " + growth.get(1) + " heap bytes");
        assertTrue(growth.get(0) < 2 * MEGABYTE && growth.get(1) < MEGABYTE / 4, growth.toString());
        assertEquals(List.of(0L, 0L, 0L), growth.subList(2, 5), "files, threads, and streams left to the JVM");
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void arraysMayMoveWhileLanesWait(Jdk jdk) {
        jdk.command(MovingArrays.class, "-XX:+UseSerialGC").compareOn("cpu", "-Dsunda.test.lanes=8").assertRanOn("cpu");
    }

    @Test
    void largeValuesDoNotPileUp() {
        Command program = Jdk.current().command(LargeValues.class, "-Xmx128m");
        assertEquals("cpu", program.compareOn("cpu").get(0).device());
        program.compareOn("auto");
    }

    private static Stream<Arguments> onEachJdk(String... flags) {
        return Jdk.all().stream().flatMap(jdk -> Stream.of(flags).map(flag -> Arguments.of(jdk, flag)));
    }
}
