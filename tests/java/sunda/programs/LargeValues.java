package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams whose values are together far larger than the heap, and of which the JDK keeps only a few at a time. */
public final class LargeValues {
    private LargeValues() {
    }

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        System.out.println(IntStream.range(0, 1000).parallel().mapToObj(i -> new byte[400_000 + i])
                .collect(Collectors.summingLong(bytes -> bytes.length)));
        System.out.println(IntStream.range(0, 400).parallel().mapToObj(LargeValues::vector)
                .reduce(LargeValues::sum).orElseThrow()[7]);
        ForkJoinPool pool = new ForkJoinPool(1);
        System.out.println(pool.submit(() -> IntStream.range(0, 100).map(LargeValues::fillWithExits).sum()).get());
    }

    private static double[] vector(int seed) {
        double[] vector = new double[100_000];
        Arrays.setAll(vector, k -> Math.floor(Math.cbrt(seed + k + 0.5)));
        return vector;
    }

    private static double[] sum(double[] a, double[] b) {
        double[] sum = new double[a.length];
        Arrays.setAll(sum, k -> a[k] + b[k]);
        return sum;
    }

    private static int fillWithExits(int value) {
        int[] array = new int[1 << 20];
        IntStream.range(0, 2000).parallel()
                .forEach(i -> array[i] = i % 500 == 0 ? String.format("%d", value).length() : value);
        return array[0];
    }
}
