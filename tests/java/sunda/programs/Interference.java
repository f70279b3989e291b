package sunda.programs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams that end in the exceptions of the JDK's own sources and terminal operations. */
public final class Interference {
    private static final int N = 5000;

    private Interference() {
    }

    public static void main(String[] arguments) {
        for (UnaryOperator<List<Integer>> view : List.<UnaryOperator<List<Integer>>>of(l -> l, l -> l.subList(1, N))) {
            modify(new ArrayList<>(Collections.nCopies(N, 0)), view);
            modify(new Vector<>(Collections.nCopies(N, 0)), view);
        }
        for (Set<Integer> set : List.of(new HashSet<Integer>(), new TreeSet<Integer>())) {
            IntStream.range(0, N).forEach(set::add);
            attempt(() -> set.parallelStream().filter(v -> v == N - 1).forEach(set::remove));
        }
        List<Integer> late = new ArrayList<>();
        Stream<Integer> unbound = late.parallelStream();
        late.addAll(Collections.nCopies(N, 2));
        System.out.println(unbound.mapToInt(v -> v).sum());

        attempt(() -> IntStream.range(0, N).parallel().mapToObj(i -> null).filter(Objects::isNull).findFirst());
        attempt(() -> IntStream.range(0, N).parallel().boxed().toArray(String[]::new));
        attempt(() -> IntStream.range(0, N).parallel().boxed().filter(v -> v > 9).toArray(String[]::new));
        attempt(() -> IntStream.range(0, N).parallel().map(i -> 1 / (i - N / 2)).sorted().sum());
        attempt(() -> IntStream.rangeClosed(0, Integer.MAX_VALUE).parallel().toArray());
    }

    private static void modify(List<Integer> list, UnaryOperator<List<Integer>> view) {
        list.set(N / 2, 1);
        attempt(() -> view.apply(list).parallelStream().filter(v -> v == 1).forEach(list::add));
    }

    private static void attempt(Runnable stream) {
        try {
            stream.run();
            System.out.println("no exception");
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
        ForkJoinPool.commonPool().awaitQuiescence(1, TimeUnit.MINUTES);
    }
}
