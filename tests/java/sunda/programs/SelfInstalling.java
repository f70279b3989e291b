package sunda.programs;

import sunda.Sunda;

/** Uses the library, with or without the agent. */
public final class SelfInstalling {
    /** When the stream was offloaded. */
    public static final String OUTPUT = "true true\n" + Sum.OUTPUT + "1 1 1000 0\n";

    private SelfInstalling() {
    }

    public static void main(String[] arguments) {
        System.out.println(Sunda.install() + " " + Sunda.install());
        Sum.main(arguments);
        Sunda.Stats stats = Sunda.stats();
        System.out.println(stats.streams() + " " + stats.offloadedStreams() + " " + stats.items() + " "
                + stats.jvmItems());
    }
}
