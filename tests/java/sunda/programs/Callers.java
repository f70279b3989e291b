package sunda.programs;

import java.math.BigDecimal;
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
            case "cramped" -> cramped();
            default -> new Thread(null, () -> System.out.println(deep() + " " + Mixed.digests(1)), "", 1 << 18).start();
        }
    }

    /** With so little stack, the compiler's calls into Java overflow it at one point or another. */
    private static void cramped() {
        System.out.println(deep());
        try {
            for (int kilobytes = 144; kilobytes < 200; kilobytes += 8) {
                Thread thread = new Thread(null, () -> System.out.println(text()), "", kilobytes << 10);
                thread.start();
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        System.out.println(Mixed.digests(1));
    }

    private static int text() {
        return IntStream.range(0, 1000).parallel().map(i -> BigDecimal.valueOf(i, 2).toString().length()).sum();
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
