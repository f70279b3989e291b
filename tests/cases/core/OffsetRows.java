import java.util.Arrays;
import java.util.stream.IntStream;

/** Rows and columns of an index that is not negative only because of a branch. */
public class OffsetRows {
    public static void main(String[] args) {
        int[] table = IntStream.range(0, 1000).toArray();
        long width = table.length + args.length;
        int[] columns = new int[50_000], rows = new int[50_000];
        IntStream.range(0, columns.length).parallel().forEach(i -> {
            if (i >= 5) {
                long cell = i - 5;
                columns[i] = table[(int) (cell % width)];
                rows[i] = table[(int) (cell / width)];
            }
        });
        System.out.println(Arrays.hashCode(columns) + " " + Arrays.hashCode(rows));
    }
}
