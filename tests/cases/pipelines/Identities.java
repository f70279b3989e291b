import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Reductions with an identity, whose operators must see every value. */
public class Identities {
    public static void main(String[] args) {
        for (int outlier : new int[] {0, 1, 777, 4999}) {
            double[] residuals = new double[5000];
            Arrays.fill(residuals, 0.5);
            residuals[outlier] = -9;
            System.out.println(of(residuals).reduce(0, (most, v) -> Math.max(most, Math.abs(v))));
            System.out.println(of(residuals).mapToInt(v -> (int) v).reduce(0, (most, v) -> Math.max(most, Math.abs(v))));
            System.out.println(of(residuals).mapToLong(v -> (long) v).reduce(0, (bits, v) -> bits | v & 0xFF));
            System.out.println(of(residuals).boxed().reduce(0.0, (most, v) -> Math.max(most, Math.abs(v))));
        }
        System.out.println(range().map(i -> i % 97 == 3 ? -i : i).reduce(Integer.MAX_VALUE,
                (a, b) -> b < 0 ? b : a < 0 ? a : Math.min(a, b)));
        System.out.println(range().map(i -> i % 7 * i).reduce(0, (a, b) -> b == 0 ? a : b));
        System.out.println(range().flatMap(i -> IntStream.range(0, i % 5)).sum());
        System.out.println(range().mapMulti((i, sink) -> {
            sink.accept(i * 31);
            sink.accept(i);
        }).reduce((a, b) -> a ^ b & 0xF0));
    }

    static DoubleStream of(double[] values) {
        return Arrays.stream(values).parallel();
    }

    static IntStream range() {
        return IntStream.range(0, 5000).parallel();
    }
}
