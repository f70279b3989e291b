import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Checks that fail at every place in a long loop, whose iterations a GPU runs several at a time. */
public class LongLoops {
    static final int ITEMS = 2000;
    static final int LENGTH = 75;

    record Point(double x, int next) {}

    public static void main(String[] args) {
        folds();
        rows();
    }

    static void folds() {
        Point[][] paths = new Point[ITEMS][LENGTH];
        for (int i = 0; i < ITEMS; i++) {
            for (int k = 0; k < LENGTH; k++) paths[i][k] = new Point(i % 7 + k * 0.25, (i + 13 * k) % LENGTH);
        }
        for (int k = 0; k < LENGTH; k++) {
            paths[26 * k][k] = k % 2 == 0 ? null : new Point(0, Integer.MAX_VALUE - k);
        }
        double[] sums = new double[ITEMS];
        run("objects", i -> {
            double sum = 0;
            for (int k = 0; k < LENGTH - i % 9; k++) {
                if (k != i) sum += 1 / Math.sqrt(paths[i][k].x + 1) + paths[1][paths[i][k].next].x;
            }
            sums[i] = sum;
        });
        run("chase", i -> {
            int at = i % LENGTH;
            for (int k = 0; k < 20; k++) at = paths[i][at].next;
            sums[i] += at;
        });
        System.out.println(Arrays.hashCode(sums));
    }

    static void rows() {
        int[][] a = new int[ITEMS][LENGTH], b = new int[LENGTH][LENGTH], c = new int[ITEMS][LENGTH];
        int[][] picks = new int[ITEMS][LENGTH];
        for (int i = 0; i < ITEMS; i++) {
            for (int k = 0; k < LENGTH; k++) {
                a[i][k] = b[i % LENGTH][k] = i * k % 101;
                picks[i][k] = k * (i + 1) % LENGTH;
            }
        }
        for (int k = 0; k < LENGTH; k++) picks[26 * k][k] = LENGTH + k;
        multiply(a, b, c);
        multiply(a, b, a);
        for (int[][] from : new int[][][] {a, c}) {
            run("gather", i -> {
                int[] out = c[i], in = from[i], pick = picks[i];
                for (int k = 0; k < out.length; k++) {
                    if (k % 3 != 1) out[k] += k;
                    a[i][k] = in[pick[k]] + 1;
                }
            });
            run("pick", i -> {
                int[] out = c[i], in = from[i], pick = picks[i];
                for (int k = 0; k < out.length; k++) out[k] = in[pick[k]] * 3;
            });
        }
        System.out.println(Arrays.deepHashCode(a) + " " + Arrays.deepHashCode(c));
    }

    static void multiply(int[][] a, int[][] b, int[][] product) {
        run("multiply", i -> {
            for (int j = 0; j < product[i].length; j++) {
                int sum = 0;
                for (int k = 0; k < b.length; k++) sum += a[i][k] * b[k][j];
                product[i][j] = sum;
            }
        });
    }

    static void run(String name, IntConsumer item) {
        String[] failures = new String[ITEMS];
        IntStream.range(0, ITEMS).parallel().forEach(i -> {
            try {
                item.accept(i);
            } catch (RuntimeException e) {
                failures[i] = e.getClass().getName();
            }
        });
        System.out.println(name + " " + Arrays.hashCode(failures));
    }
}
