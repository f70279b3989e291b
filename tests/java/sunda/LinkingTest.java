package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Items that meet an absent class, or the JVM's checks of access, after a side effect. */
class LinkingTest {
    private static final String PROGRAM = """
            import java.lang.invoke.*;
            import java.util.stream.IntStream;

            public class Main {
                static final VarHandle EXACT =
                        MethodHandles.arrayElementVarHandle(int[].class).withInvokeExactBehavior();
                private static int secret = 42;

                static class Base {}
                static class Absent extends Base {}
                static class Orphan extends Absent { static Object make() { return 1; } }
                static class Unverifiable { static Base make() { return new Absent(); } }

                public static void main(String[] arguments) {
                    int[] marks = new int[5000];
                    Object text = "text";
                    IntStream.range(0, marks.length).parallel().forEach(i -> {
                        marks[i] = i;
                        if (i == 4000) {
                            try {
                                Object result = EXPRESSION;
                                System.out.println(result);
                            } catch (NoClassDefFoundError e) {
                                System.out.println(e + " from " + e.getCause());
                            } catch (IllegalAccessError | Exception e) {
                                System.out.println(e.getClass());
                            }
                        }
                    });
                }
            }""";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void failuresAreTheJvms(Jdk jdk) throws IOException {
        for (String expression : new String[] {"new Absent()", "Orphan.make()", "Unverifiable.make()",
            "text instanceof Unverifiable", "new Unverifiable[2].length", "(int) EXACT.get((Object) marks, i)",
            "jdk.internal.util.ArraysSupport.newLength(i, 1, 2)"}) {
            assertEquals(1, run(jdk, expression).assertRanOn("cpu").total("deoptimizations"), expression);
        }
    }

    @ParameterizedTest
    @MethodSource("sunda.Jdk#all")
    void aCallSeesItsRealCaller(Jdk jdk) throws IOException {
        for (String expression : new String[] {"Main.class.getDeclaredField(\"secret\").getInt(null)",
            "Thread.currentThread().getStackTrace()[1]"}) {
            Report.Entry entry = run(jdk, expression).get(0);
            assertTrue(entry.reason().contains("uses reflection or walks the stack"), entry.toString());
        }
    }

    @Test
    void aClassMayLinkOnceWhatItLackedIsThere() throws IOException {
        Sources.compile(folder, Map.of("Late.java", """
                import java.nio.file.*;
                import java.util.stream.IntStream;

                public class Late {
                    static class Base { int value() { return 1; } }
                    static class Absent extends Base {}
                    static class Sub extends Base {
                        int two = 2;
                        int value() { return two; }
                        Base make() { return new Absent(); }
                    }

                    public static void main(String[] arguments) throws Exception {
                        Object[] objects = IntStream.range(0, 5000).mapToObj(i -> new Base()).toArray();
                        System.out.println(range().filter(i -> objects[i] instanceof Sub).count());
                        Files.move(Path.of(arguments[0], "hidden"), Path.of(arguments[0], "Late$Absent.class"));
                        Sub sub = new Sub();
                        System.out.println(range().map(i -> sub.value()).sum());
                    }

                    static IntStream range() { return IntStream.range(0, 5000).parallel(); }
                }"""));
        Files.move(folder.resolve("Late$Absent.class"), folder.resolve("hidden"));
        Jdk.current().command("-cp", folder.toString(), "Late", folder.toString()).expectOn("cpu", "0\n10000\n")
                .assertRanOn("cpu");
    }

    @Test
    void aScopeMayMeetAFieldOfAnAbsentClass() throws IOException {
        Sources.compile(folder, Map.of("Model.java", """
                public class Model {
                    static class Absent {}

                    int[] ones = new int[5000];
                    Absent optional;

                    public static void main(String[] arguments) {
                        Model model = new Model();
                        try (sunda.Sunda.Scope scope = sunda.Sunda.keepOnDevice(model)) {
                            java.util.Arrays.parallelSetAll(model.ones, i -> 1);
                        }
                        System.out.println(model.ones[7]);
                    }
                }"""), "-cp", Jdk.JAR.toString());
        Files.delete(folder.resolve("Model$Absent.class"));
        Jdk.current().command("-cp", folder.toString(), "Model").expectOn("sim", "1\n").assertRanOn("sim");
    }

    private Report run(Jdk jdk, String expression) throws IOException {
        Sources.compile(folder, Map.of("Main.java", PROGRAM.replace("EXPRESSION", expression)), "-source", "17",
                "-target", "17", "-Xlint:none", "--add-exports", "java.base/jdk.internal.util=ALL-UNNAMED");
        Files.delete(folder.resolve("Main$Absent.class"));
        Command program = jdk.command("-cp", folder.toString(), "Main");
        return program.expectOn("cpu", program.run().quietOutput());
    }
}
