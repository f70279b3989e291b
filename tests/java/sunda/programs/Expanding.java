package sunda.programs;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** Stages that emit several values for an item, and parallel streams within a parallel stream and another pool. */
public final class Expanding {
    private static final int N = 3000;

    private Expanding() {
    }

    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        System.out.println(range().flatMap(i -> IntStream.range(0, i % 5)).sum());
        System.out.println(range().mapMulti((i, sink) -> {
            sink.accept(i);
            sink.accept(-2 * i);
        }).reduce((a, b) -> b));
        System.out.println(range().boxed().mapMultiToLong((i, sink) -> sink.accept(i)).count());
        System.out.println(range().map(i -> i % 1000 == 0 ? range().map(j -> i ^ j).sum() : 1).sum());
        ForkJoinPool pool = new ForkJoinPool(3);
        System.out.println(pool.submit(() -> range().map(i -> i * i).sum()).get());
        pool.shutdown();
    }

    private static IntStream range() {
        return IntStream.range(0, N).parallel();
    }
}
