import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Deep and mutual recursion, with and without effects. */
public class Recursion {
    static final int N = 2_000;

    public static void main(String[] args) {
        int[][] boards = new int[N][6];
        Expression formula = new Sum(new Product(new Variable(), new Constant(3)), new Constant(4));
        for (int k = 0; k < 30; k++) formula = k % 2 == 0 ? new Sum(formula, new Variable()) : new Product(new Constant(k), formula);
        Expression deep = formula;
        run("fibonacci", i -> fibonacci(i % 12));
        run("deep", i -> depth(i % 200));
        run("queens", i -> queens(boards[i], 0, 4 + i % 3));
        run("mutual", i -> isEven(i % 100) ? 1 : 0);
        run("tree", i -> evaluate(deep, i));
        run("merge sort", i -> Arrays.hashCode(mergeSort(new int[] {i % 7, i % 3, 5, i % 11, 1, i % 13, 4})));
        System.out.println(Arrays.deepHashCode(boards));
    }

    sealed interface Expression {}

    record Constant(long value) implements Expression {}

    record Variable() implements Expression {}

    record Sum(Expression left, Expression right) implements Expression {}

    record Product(Expression left, Expression right) implements Expression {}

    static long evaluate(Expression expression, long x) {
        if (expression instanceof Sum sum) return evaluate(sum.left(), x) + evaluate(sum.right(), x);
        if (expression instanceof Product product) return evaluate(product.left(), x) * evaluate(product.right(), x);
        return expression instanceof Constant constant ? constant.value() : x;
    }

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static long depth(int n) {
        return n == 0 ? 1 : depth(n - 1) * 3 ^ n;
    }

    static boolean isEven(int n) {
        return n == 0 || isOdd(n - 1);
    }

    static boolean isOdd(int n) {
        return n != 0 && isEven(n - 1);
    }

    static int queens(int[] columns, int row, int size) {
        if (row == size) return 1;
        int count = 0;
        for (int column = 0; column < size; column++) {
            boolean free = true;
            for (int k = 0; k < row; k++) free &= columns[k] != column && Math.abs(columns[k] - column) != row - k;
            if (free) {
                columns[row] = column;
                count += queens(columns, row + 1, size);
            }
        }
        return count;
    }

    static int[] mergeSort(int[] values) {
        if (values.length < 2) return values;
        int[] left = mergeSort(Arrays.copyOfRange(values, 0, values.length / 2));
        int[] right = mergeSort(Arrays.copyOfRange(values, values.length / 2, values.length));
        int[] merged = new int[values.length];
        for (int l = 0, r = 0; l + r < merged.length;) {
            merged[l + r] = r == right.length || l < left.length && left[l] <= right[r] ? left[l++] : right[r++];
        }
        return merged;
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
