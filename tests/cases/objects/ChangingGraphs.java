import java.util.Arrays;
import java.util.stream.IntStream;

/** One stream runs again and again, while the program changes the values, links and aliases that it reaches. */
public class ChangingGraphs {
    record Weight(int value) {}

    static final class Cell {
        int bias;
        Weight weight;
        int[] samples;
        Cell next;
    }

    static Cell favourite;

    public static void main(String[] args) {
        int n = 40_000;
        Cell[] cells = new Cell[n];
        Weight shared = new Weight(3);
        for (int i = 0; i < n; i++) {
            cells[i] = new Cell();
            cells[i].weight = i % 2 == 0 ? shared : new Weight(i);
            cells[i].samples = IntStream.range(i, i + (i % 1000 == 0 ? 600 + i / 10 : 1 + i % 9)).toArray();
        }
        favourite = cells[1];
        int[] table = new int[n];
        Runnable[] changes = {
            () -> { },
            () -> cells[77].bias = 5,
            () -> cells[n - 1].samples[0] = -9,
            () -> cells[2000].samples[599] = 11,
            () -> cells[n - 2].weight = new Weight(-4),
            () -> cells[12].next = cells[77],
            () -> cells[12].next = null,
            () -> cells[5] = cells[77],
            () -> favourite = cells[77],
            () -> table[n - 1] = 1234,
            () -> cells[9].samples = table,
            System::gc,
        };
        for (Runnable change : changes) {
            change.run();
            System.out.println(score(cells, table) + " " + score(cells, table.clone()) + " " + score(cells, table));
        }
        System.out.println(score(cells, cells[3000].samples));
    }

    static int score(Cell[] cells, int[] table) {
        return Arrays.hashCode(IntStream.range(0, cells.length).parallel().map(i -> {
            Cell cell = cells[i];
            int sum = cell.bias + cell.weight.value() + table[i % table.length] + (cell == favourite ? 1000 : 0);
            sum += cell.samples[0] + cell.samples[cell.samples.length - 1] + (cell.samples == table ? 7 : 0);
            return cell.next == null ? sum : sum * cell.next.bias;
        }).toArray());
    }
}
