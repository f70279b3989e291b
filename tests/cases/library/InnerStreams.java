import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sequential streams inside an item. */
public class InnerStreams {
    static final int N = 2_000;

    public static void main(String[] args) {
        double[][] rows = new double[50][];
        Arrays.setAll(rows, k -> IntStream.range(0, k).asDoubleStream().map(x -> x * 0.1).toArray());
        List<String> words = List.of("one", "three", "eleven", "four");
        run("sum", i -> IntStream.rangeClosed(1, i % 50).filter(k -> i % k == 0).mapToLong(k -> (long) k * k).sum());
        run("match", i -> IntStream.range(2, i % 60).noneMatch(k -> i % k == 0) ? 1 : 0);
        run("doubles", i -> Double.doubleToLongBits(Arrays.stream(rows[i % 50]).map(x -> x * i).sum()
                + Arrays.stream(rows[i % 50]).average().orElse(0) + Arrays.stream(rows[i % 50]).max().orElse(-1)));
        run("objects", i -> words.stream().filter(word -> word.length() > i % 6).mapToInt(String::length).sum()
                + words.stream().min(Comparator.comparingInt(word -> word.length() * i % 5)).get().length());
        run("toArray", i -> Arrays.hashCode(IntStream.range(0, i % 20).map(k -> k * i).toArray())
                + Arrays.hashCode(IntStream.range(0, i % 40).filter(k -> k % 3 == 0).toArray()));
        run("collect", i -> IntStream.range(0, i % 9).boxed().collect(Collectors.toList()).hashCode()
                + Stream.of(i, 2).map(k -> k + 1).toList().hashCode()
                + words.stream().skip(i % 3).collect(Collectors.joining("+")).hashCode());
        run("iterate", i -> LongStream.iterate(i + 1, k -> k % 2 == 0 ? k / 2 : 3 * k + 1).limit(20).max().getAsLong()
                + IntStream.iterate(i, k -> k > 0, k -> k / 2).count());
        run("stateful", i -> IntStream.of(i % 7, 3, i % 5, 1).sorted().distinct().findFirst().getAsInt());
        run("flat", i -> IntStream.range(0, i % 5).flatMap(k -> IntStream.range(0, k)).sum());
        run("spliterators", i -> IntStream.concat(IntStream.range(0, i & 3), IntStream.range(0, 2)).sum()
                + IntStream.rangeClosed(i % 7, 9).iterator().nextInt());
        run("statistics", i -> IntStream.range(0, i % 30).summaryStatistics().getSum());
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
