import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Stages whose values go to a collector, to forEachOrdered, or to a stateful stage. */
public class HandOver {
    record Point(int x, int y) { }

    static final int N = 30_011;

    static IntStream scattered() {
        return IntStream.range(0, N).parallel().map(i -> i * 7_919 % 10_007);
    }

    public static void main(String[] args) {
        System.out.println(new TreeMap<>(scattered().mapToObj(v -> new Point(v % 7, v))
            .collect(Collectors.groupingBy(Point::x, Collectors.summingLong(Point::y)))));
        System.out.println(scattered().filter(v -> v % 3 == 0).boxed().collect(Collectors.toList()).hashCode());
        System.out.println(scattered().mapToObj(v -> v % 5 == 0 ? null : new Point(v, -v)).toList().hashCode());
        System.out.println(scattered().filter(v -> v < 0).boxed().collect(Collectors.toList()));
        System.out.println(scattered().asDoubleStream()
            .collect(ArrayList<Double>::new, List::add, List::addAll).hashCode());

        long[] hash = {0};
        LongStream.range(0, N).parallel().map(v -> v * v).forEachOrdered(v -> hash[0] = hash[0] * 31 + v);
        System.out.println(hash[0]);

        System.out.println(Arrays.hashCode(scattered().sorted().toArray()));
        System.out.println(Arrays.hashCode(scattered().filter(v -> v % 2 == 0).distinct().toArray()));
        System.out.println(scattered().sorted().map(v -> v ^ 0x55).filter(v -> v > 9_000).findFirst());
        System.out.println(scattered().boxed().distinct().sorted().skip(100).limit(5).toList());
    }
}
