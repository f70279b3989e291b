package sunda.programs;

import java.util.Arrays;
import java.util.stream.IntStream;
import sunda.Sunda;

/** Repeats a costly stream until a few calls have been offloaded, and says whether each item ran once in each call. */
public final class Warming {
    private static final int MOST_CALLS = 20_000;

    private Warming() {
    }

    public static void main(String[] arguments) {
        int[] counts = new int[20_000];
        int calls = 0;
        for (; Sunda.stats().offloadedStreams() < 3 && calls < MOST_CALLS; calls++) {
            IntStream.range(0, counts.length).parallel().forEach(i -> {
                int state = i + 1;
                for (int step = 0; step < 200; step++) {
                    state ^= state << 13;
                    state ^= state >>> 17;
                }
                counts[i] += state == 0 ? 0 : 1;
            });
        }
        int expected = calls;
        System.out.println(Arrays.stream(counts).allMatch(count -> count == expected));
    }
}
