import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Searches of each shape, whose match lies in the first window, in a later one, or nowhere. */
public class Searches {
    record Entry(int id) { }

    static final int N = 100_003;

    public static void main(String[] args) {
        double[] doubles = IntStream.range(0, N).mapToDouble(i -> i / 4.0).toArray();
        List<Entry> entries = IntStream.range(0, N).mapToObj(Entry::new).toList();
        for (int at : new int[] {0, 4_095, 4_096, N - 1, N}) {
            System.out.println(at + ": " + Arrays.stream(doubles).parallel().filter(v -> v * 4 >= at).findFirst()
                + " " + LongStream.range(0, N).parallel().filter(v -> v == at).map(v -> v << 40).findAny()
                + " " + entries.parallelStream().filter(e -> e.id() >= at).map(e -> new Entry(-e.id())).findFirst()
                + " " + entries.parallelStream().anyMatch(e -> e.id() == at)
                + " " + Arrays.stream(doubles).parallel().allMatch(v -> v * 4 < at)
                + " " + LongStream.range(0, N).parallel().noneMatch(v -> v == at));
        }
        System.out.println(LongStream.range(1, Long.MAX_VALUE).parallel().filter(v -> v * v % 65_537 == 2).findFirst());
    }
}
