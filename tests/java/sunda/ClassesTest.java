package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import sunda.programs.PlugIns;
import sunda.programs.Redefining;

/** Code that reaches the JVM by other ways than today's javac and the class path. */
class ClassesTest {
    private static final String PLUG_IN = """
            import java.util.Arrays;
            import java.util.function.*;
            import java.util.stream.IntStream;

            public class PlugIn implements LongSupplier, IntUnaryOperator {
                private int bias = 7;

                class Item {
                    private int value = bias;
                }

                public int applyAsInt(int i) {
                    return FORMULA;
                }

                public long getAsLong() {
                    Item[] items = new Item[5000];
                    items[0] = new Item();
                    IntStream.range(0, items.length).parallel().forEach(i -> {
                        items[i] = new Item();
                        try {
                            items[i].value += applyAsInt(i) / (i % 1000);
                        } catch (ArithmeticException e) {
                            items[i].value += ("item " + i).length();
                        }
                    });
                    return Arrays.stream(items).parallel().mapToLong(item -> item.value).sum();
                }

                public static void main(String[] arguments) {
                    System.out.println(new PlugIn().getAsLong());
                }
            }""";
    private static final String KOTLIN = """
            import java.util.stream.IntStream

            data class Point(val x: Double, val y: Double) {
                operator fun plus(other: Point) = Point(x + other.x, y + other.y)
            }

            fun twice(f: (Int) -> Int): (Int) -> Int = { f(f(it)) }

            fun main() {
                val points = List(5000) { Point(it * 0.5, 1.0) }
                val out = DoubleArray(points.size)
                var scale = 2
                scale += 1
                IntStream.range(0, out.size).parallel().forEach { i ->
                    for (k in 0 until 4) out[i] += (points[i] + Point(1.0, k.toDouble())).y * scale
                }
                val f = twice { if (it % 2 == 0) it / 2 else 3 * it + 1 }
                println(out.sum())
                println(IntStream.range(0, 5000).parallel().map(f).filter { it in 10..900 }.sum())
                println(points.parallelStream().map { it.copy(y = it.x) }.reduce(Point::plus).get())
            }""";

    @TempDir
    private static Path shared;
    private static Path first;
    private static Path second;

    @TempDir
    private Path folder;

    @BeforeAll
    static void compilePlugIns() throws IOException {
        first = Sources.compile(shared.resolve("first"), plugIn("3 * i + bias"));
        second = Sources.compile(shared.resolve("second"), plugIn("i * i - bias"));
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void loadersKeepTheirOwnCodeAndUnload(Jdk jdk) {
        for (String device : List.of("cpu", "sim")) {
            jdk.command(PlugIns.class).withArguments(first, second, first).compareOn(device).assertRanOn(device);
        }
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void redefinedCodeIsCompiledAgain(Jdk jdk) throws IOException {
        jdk.command(Sources.agent(folder, Redefining.class), "-cp", Jdk.PROGRAMS + ":" + first,
                Redefining.class.getName()).withArguments(first, second, first).compareOn("cpu").assertRanOn("cpu");
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void aNamedModuleNeedNotBeOpen(Jdk jdk) throws IOException {
        Sources.compile(folder, Map.of("module-info.java", "module app { }",
                "PlugIn.java", "package app;" + plugIn("i ^ bias").get("PlugIn.java")));
        jdk.command("-p", folder.toString(), "-m", "app/app.PlugIn").compareOn("cpu").assertRanOn("cpu");
    }

    @Test
    void java8ClassFilesRun() throws IOException {
        Sources.compile(folder, plugIn("i ^ bias"), "--release", "8", "-g:none", "-Xlint:-options");
        for (Jdk jdk : Jdk.all()) {
            jdk.command("-cp", folder.toString(), "PlugIn").compareOn("sim").assertRanOn("sim");
        }
    }

    @Test
    void kotlinLambdasRun() throws IOException {
        String library = Sources.dependency("kotlin-stdlib-2");
        Jdk.current().run("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"),
                "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-cp", library,
                "-d", folder.toString(), Files.writeString(folder.resolve("app.kt"), KOTLIN).toString()).succeeded();
        for (String device : List.of("cpu", "sim")) {
            Jdk.current().command("-cp", folder + ":" + library, "AppKt").compareOn(device).assertRanOn(device);
        }
    }

    /** In class files from Java 11 on, JaCoCo's probes are a dynamic constant, which only the JVM can read. */
    @ParameterizedTest
    @CsvSource({"8, cpu, cpu", "8, sim, sim", "17, cpu, jvm"})
    void jacocoSeesTheSameCoverage(String release, String device, String ranOn) throws IOException {
        Sources.compile(folder, plugIn("i % 9 == 0 ? i : bias"), "--release", release, "-Xlint:-options");
        Command program = Jdk.current().command("-cp", folder.toString(), "PlugIn");
        Report report = program.expectOn(device, program.run(jacoco("stock")).quietOutput(), jacoco("sunda"));
        assertEquals(coverage("stock"), coverage("sunda"));
        assertEquals(List.of(ranOn, ranOn), report.entries().stream().map(Report.Entry::device).toList(),
                report.toString());
    }

    private String jacoco(String name) {
        return "-javaagent:" + Sources.dependency("org.jacoco.agent") + "=includes=PlugIn*,destfile="
                + folder.resolve(name);
    }

    private List<String> coverage(String name) throws IOException {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(folder.resolve(name).toFile());
        return loader.getExecutionDataStore().getContents().stream()
                .map(data -> data.getName() + Arrays.toString(data.getProbes())).sorted().toList();
    }

    private static Map<String, String> plugIn(String formula) {
        return Map.of("PlugIn.java", PLUG_IN.replace("FORMULA", formula));
    }
}
