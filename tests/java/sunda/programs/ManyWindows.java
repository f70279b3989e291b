package sunda.programs;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Streams whose values would not all fit in a heap of 64 MB, and one of more than 2^32 items. */
public final class ManyWindows {
    private static final int N = 20_000_003;

    private ManyWindows() {
    }

    public static void main(String[] arguments) {
        System.out.println(Arrays.hashCode(LongStream.range(0, N).parallel().filter(v -> v % 1009 == 1).toArray()));
        System.out.println(IntStream.range(0, N).parallel().filter(v -> v % 1009 == 1).boxed().toList().hashCode());
        System.out.println(LongStream.range(0, N).parallel().map(v -> v ^ 5)
                .collect(() -> new long[1], (sum, v) -> sum[0] += v, (a, b) -> a[0] += b[0])[0]);
        System.out.println(IntStream.range(0, N / 10).parallel().filter(v -> v % 3 == 0).boxed()
                .collect(Collectors.reducing((a, b) -> b)));
        System.out.println(LongStream.range(-7, (1L << 32) + 9).parallel().sum());
    }
}
