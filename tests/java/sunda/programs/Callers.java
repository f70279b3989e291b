package sunda.programs;

import java.util.stream.IntStream;

/** Starts streams from a thread in the unusual state that the argument names. */
public final class Callers {
    private Callers() {
    }

    private static final class Initialiser {
        static final Object DIGESTS = Mixed.digests(1);
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "interrupted" -> {
                Thread.currentThread().interrupt();
                System.out.println(Mixed.digests(1) + " " + Thread.interrupted());
            }
            case "initialising" -> System.out.println(Initialiser.DIGESTS);
            case "exiting" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> Mixed.main(arguments)));
            default -> new Thread(null, () -> System.out.println(deep() + " " + Mixed.digests(1)), "", 1 << 18).start();
        }
    }

    /** The compiler follows these calls on the stack of the thread that it runs on. */
    private static int deep() {
        return IntStream.range(0, 5000).parallel().map(i -> IntStream.range(0, 4).map(j -> IntStream.range(0, 3)
                .map(k -> IntStream.of(i, j, k).map(Callers::halvings).sum()).sum()).sum()).sum();
    }

    private static int halvings(int value) {
        return value == 0 ? 0 : 1 + halvings(value / 2);
    }
}
