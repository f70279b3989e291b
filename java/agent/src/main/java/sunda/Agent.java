package sunda;

import java.lang.instrument.Instrumentation;

/** The entry point of {@code -javaagent:sunda.jar}. */
public final class Agent {
    private Agent() {
    }

    /**
     * Installs Sunda. A wrong setting or a missing device ends the JVM with one line on the standard error stream,
     * as an exception from here would abort it.
     *
     * @param options must be empty: settings are system properties
     * @param instrumentation from the JVM
     */
    public static void premain(String options, Instrumentation instrumentation) {
        try {
            if (options != null && !options.isEmpty()) {
                throw new IllegalArgumentException("the agent takes no options. Use -Dsunda.device=cpu and the like");
            }
            Installation.install(HookLoader.using(instrumentation));
        } catch (IllegalArgumentException | IllegalStateException e) {
            System.err.println("sunda: " + e.getMessage());
            System.exit(1);
        }
    }
}
