import java.util.Arrays;
import java.util.stream.IntStream;

/** A load that is the same in each iteration, and whose failure is caught outside the loop. */
public class CaughtInvariantLoad {
    public static void main(String[] args) {
        int[] table = IntStream.range(0, 5000).toArray(), indices = new int[20_000];
        Arrays.setAll(indices, i -> i % 3 == 0 ? 2_000_000_000 - i * 50_000 : i % 4000);
        for (int round = 0; round < 3; round++) {
            System.out.println(Arrays.stream(indices).parallel().mapToLong(index -> hash(table, index)).sum());
        }
    }

    static int at(int[] table, int index) {
        return table[index];
    }

    static int hash(int[] table, int index) {
        int hash;
        try {
            hash = at(table, index + 1);
        } catch (ArrayIndexOutOfBoundsException e) {
            hash = 5;
        }
        for (int k = 0; k < 100; k++) {
            try {
                hash = hash * 31 + at(table, index) + k;
            } catch (ArrayIndexOutOfBoundsException e) {
                return -1;
            }
        }
        return hash;
    }
}
