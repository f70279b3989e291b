package sunda.programs;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.RandomAccess;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pipelines that cannot become jobs, one to a line, and then two that read no element. */
public final class StaysOnJvm {
    private static final int N = 2000;

    private StaysOnJvm() {
    }

    public static void main(String[] arguments) {
        List<Integer> list = IntStream.range(0, N).boxed().toList();
        System.out.println(new PriorityQueue<>(list).parallelStream().mapToInt(v -> v).sum());
        System.out.println(new Squares().parallelStream().mapToInt(v -> v).sum());
        System.out.println(list.parallelStream().collect(Collectors.toSet()).size());
        System.out.println(list.parallelStream().flatMap(v -> Stream.iterate(v, w -> w + 1)).anyMatch(v -> v > N));
        System.out.println(Arrays.hashCode(range().flatMap(v -> IntStream.of(v, -v)).toArray()));
        System.out.println(range().map(v -> v / 5).skip(5).limit(10).sum());
        System.out.println(range().map(v -> 1 / v).count());
        System.out.println(IntStream.range(0, 0).parallel().sum());
    }

    private static IntStream range() {
        return IntStream.range(0, N).parallel();
    }

    private static final class Squares extends AbstractList<Integer> implements RandomAccess {
        @Override
        public Integer get(int index) {
            return index * index;
        }

        @Override
        public int size() {
            return N;
        }
    }
}
