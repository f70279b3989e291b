import java.util.Arrays;
import java.util.stream.IntStream;

/** One item for each cell of a grid, which a GPU runs in tiles: every cell once, whatever the shape and the range. */
public class Grids {
    static final int DEPTH = 150;

    public static void main(String[] args) {
        for (int columns : new int[] {1, 32, 33, 256, 300, 1001}) {
            for (int rows : new int[] {3, 4, 5, 43}) {
                multiply(rows, columns, 0, 0);
                multiply(rows, columns, columns / 3, columns / 2);
            }
        }
    }

    static void multiply(int rows, int columns, int before, int after) {
        int[] a = new int[rows * DEPTH], b = new int[DEPTH * columns], product = new int[rows * columns];
        Arrays.setAll(a, i -> i % 17);
        Arrays.setAll(b, i -> i % 29);
        IntStream.range(before, product.length - after).parallel().forEach(i -> {
            int sum = 1;
            for (int k = 0; k < DEPTH; k++) sum += a[i / columns * DEPTH + k] * b[k * columns + i % columns];
            product[i] += sum;
        });
        System.out.println(rows + " " + columns + " " + Arrays.hashCode(product));
    }
}
