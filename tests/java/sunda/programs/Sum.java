package sunda.programs;

import java.util.stream.IntStream;

/** The least program with a parallel stream. */
public final class Sum {
    public static final String OUTPUT = "9990000\n";

    private Sum() {
    }

    public static void main(String[] arguments) {
        System.out.println(IntStream.range(0, 1000).parallel().map(i -> 20 * i).sum());
    }
}
