package sunda.programs;

import java.util.stream.IntStream;

/** A stream with no items, and then one that can be compiled, but whose every item reads the clock. */
public final class AlwaysExiting {
    private AlwaysExiting() {
    }

    public static void main(String[] arguments) {
        System.out.println(IntStream.range(0, 0).parallel().sum());
        int count = 5000 + arguments.length;
        IntStream items = IntStream.range(0, count).parallel();
        System.out.println(items.filter(i -> i >= count || System.nanoTime() != 0).count());
    }
}
