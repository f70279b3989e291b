import java.lang.instrument.Instrumentation;

/** An agent and a program that do nothing. */
public final class Nothing {
    private Nothing() {
    }

    public static void premain(String options, Instrumentation instrumentation) {
    }

    public static void main(String[] arguments) {
    }
}
