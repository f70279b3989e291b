package sunda.programs;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/** Sets whose spliterators have been advanced, and then a range that ends with the last long. */
public final class OddSources {
    private OddSources() {
    }

    public static void main(String[] arguments) {
        for (Set<Integer> set : List.<Set<Integer>>of(new HashSet<>(), new TreeSet<>(), new LinkedHashSet<>())) {
            IntStream.range(0, 1000).forEach(set::add);
            Spliterator<Integer> rest = set.spliterator();
            rest.tryAdvance(System.out::println);
            System.out.println(StreamSupport.stream(rest, true).mapToInt(v -> v + 1).sum());
        }
        try {
            LongStream.rangeClosed(1, Long.MAX_VALUE).parallel().forEach(i -> {
                if (i == 100_000 || i > 1L << 50) {
                    throw new CancellationException();
                }
            });
        } catch (CancellationException e) {
            System.out.println("cancelled");
        }
    }
}
