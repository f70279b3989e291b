package sunda.programs;

import java.util.stream.IntStream;

/** A stream that can be compiled, but whose every item reads the clock. */
public final class AlwaysExiting {
    private AlwaysExiting() {
    }

    public static void main(String[] arguments) {
        int count = 5000 + arguments.length;
        IntStream items = IntStream.range(0, count).parallel();
        System.out.println(items.filter(i -> i >= count || System.nanoTime() != 0).count());
    }
}
