package sunda.programs;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Another agent, which retransforms the class that Sunda has patched. */
public final class Retransforming {
    private Retransforming() {
    }

    public static void premain(String options, Instrumentation instrumentation)
            throws ClassNotFoundException, UnmodifiableClassException {
        instrumentation.retransformClasses(Class.forName("java.util.stream.AbstractPipeline"));
    }
}
