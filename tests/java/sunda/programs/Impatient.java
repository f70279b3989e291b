package sunda.programs;

import java.util.stream.IntStream;
import sunda.Sunda;

/** Repeats a stream until it has run on a device. */
public final class Impatient {
    private Impatient() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (long last = 0; Sunda.stats().offloadedStreams() == 0; Thread.sleep(20)) {
            long sum = IntStream.range(0, 10_000).parallel().mapToLong(i -> (long) i * i).sum();
            if (sum != last) {
                System.out.println(sum);
            }
            last = sum;
        }
    }
}
