package sunda.programs;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** An agent and a program in one, which gives the class PlugIn the code in each of the given folders in turn. */
public final class Redefining {
    private static Instrumentation jvm;

    private Redefining() {
    }

    public static void premain(String options, Instrumentation instrumentation) {
        jvm = instrumentation;
    }

    public static void main(String[] folders) throws Exception {
        Object plugIn = Class.forName("PlugIn").getConstructor().newInstance();
        IntUnaryOperator operator = (IntUnaryOperator) plugIn;
        for (String folder : folders) {
            byte[] code = Files.readAllBytes(Path.of(folder, "PlugIn.class"));
            jvm.redefineClasses(new ClassDefinition(plugIn.getClass(), code));
            System.out.println(((LongSupplier) plugIn).getAsLong());
            System.out.println(IntStream.range(0, 5000).parallel().map(i -> operator.applyAsInt(i) + 1).sum());
        }
    }
}
