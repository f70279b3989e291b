import java.util.Arrays;
import java.util.stream.IntStream;

/** A loop of fixed length that leaves whole registers of lanes idle, with loads through their references. */
public class IdleLanes {
    public static void main(String[] args) {
        int size = 5000, depth = args.length + 5;
        int[] picks = new int[size];
        int[][] table = new int[size][], rows = new int[size][40];
        Arrays.setAll(picks, i -> i * 37);
        Arrays.setAll(table, i -> new int[] {i, 1, i * i, 3, -i});
        IntStream.range(0, size).parallel().forEach(i -> {
            int[] row = rows[i];
            for (int k = 0; k < 33; k++) {
                int sum = 0;
                for (int j = 0; j < depth; j++) sum += table[(picks[k] & 1023) % size][i % 37 == 5 ? 4 : 2] * (k + 1);
                row[k] = sum;
            }
        });
        System.out.println(Arrays.deepHashCode(rows));
    }
}
