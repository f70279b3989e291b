import java.util.Arrays;
import java.util.stream.IntStream;

/** Where the low bits of an index are known, its neighbour is still the next element, from any first item. */
public class AlignedNeighbours {
    public static void main(String[] args) {
        long[] values = IntStream.range(0, 4_100).mapToLong(k -> (long) k * k).toArray();
        for (int first = 0; first < 8; first++) {
            long[] pairs = new long[values.length];
            IntStream.range(first, 4_000).parallel().forEach(i -> {
                if (i % 4 == 0) pairs[i + 1] = values[i + 1] - values[i + 3];
            });
            System.out.println(first + " " + Arrays.hashCode(pairs));
        }
    }
}
