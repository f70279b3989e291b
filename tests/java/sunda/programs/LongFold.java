package sunda.programs;

import java.util.stream.LongStream;

/** A fold that depends on the order of its items, a million of which leave the device. */
public final class LongFold {
    private LongFold() {
    }

    public static void main(String[] arguments) {
        System.out.println(LongStream.range(0, 32_000_000).parallel()
                .map(i -> i % 32 == 0 && Thread.currentThread().isAlive() ? -i : i)
                .reduce((a, b) -> b < 0 ? b : Math.min(a, b)));
    }
}
