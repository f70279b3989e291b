import java.util.Arrays;
import java.util.stream.IntStream;

/** Rows of objects, long enough to be sliced and short enough to be copied, that change places between streams. */
public class SwappedRows {
    record Cell(int value) {}

    public static void main(String[] args) {
        Cell[][][] sides = new Cell[2][100][1100];
        for (int side = 0; side < 2; side++) {
            for (Cell[] row : sides[side]) {
                int value = side + 1;
                Arrays.setAll(row, k -> new Cell(value));
            }
        }
        Cell[][] rows = new Cell[100][];
        for (int round = 0; round < 30; round++) {
            System.arraycopy(sides[round % 2], 0, rows, 0, rows.length);
            System.out.println(IntStream.range(0, 1000).parallel().mapToLong(i -> {
                long sum = 0;
                for (Cell cell : rows[i % rows.length]) sum += cell.value();
                return sum;
            }).sum());
        }
    }
}
