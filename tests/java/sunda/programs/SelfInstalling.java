package sunda.programs;

import sunda.Sunda;

/** Uses the library, with or without the agent. */
public final class SelfInstalling {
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
