import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Each form of reduce, with values and with none, and sums of doubles at their edges. */
public class Reductions {
    record Score(int id, int points) { }

    static final int N = 20_011;

    static void sums(String name, double[] values) {
        DoubleSummaryStatistics s = Arrays.stream(values).parallel().summaryStatistics();
        System.out.println(name + ": " + Arrays.stream(values).parallel().sum() + " "
            + Arrays.stream(values).parallel().average() + " " + s.getCount() + " " + s.getSum() + " " + s.getMin()
            + " " + s.getMax());
    }

    static double[] with(double filler, double first, double second) {
        double[] values = new double[N];
        Arrays.fill(values, filler);
        values[7] = first;
        values[N - 3] = second;
        return values;
    }

    public static void main(String[] args) {
        Score[] scores = IntStream.range(0, N).mapToObj(i -> new Score(i, i * 7_919 % 1_009)).toArray(Score[]::new);
        for (int least : new int[] {500, 2_000}) {
            System.out.println(Arrays.stream(scores).parallel().filter(s -> s.points() > least)
                .max(Comparator.comparingInt(Score::points)));
            System.out.println(Arrays.stream(scores).parallel().filter(s -> s.points() > least)
                .reduce(0L, (sum, s) -> sum + s.points(), Long::sum));
            System.out.println(IntStream.range(0, N).parallel().filter(i -> scores[i].points() > least)
                .boxed().reduce(0, Integer::sum));
            System.out.println(Arrays.stream(scores).parallel().filter(s -> s.points() > least).count());
            System.out.println(LongStream.range(0, N).parallel().filter(i -> i % 1_009 > least).average());
            System.out.println(LongStream.range(0, N).parallel().filter(i -> i % 1_009 > least).reduce((a, b) -> b));
            LongSummaryStatistics s = LongStream.range(-N, -5).parallel().filter(i -> -i % 1_009 > least)
                .summaryStatistics();
            System.out.println(s.getCount() + " " + s.getSum() + " " + s.getMin() + " " + s.getMax());
            DoubleSummaryStatistics d = IntStream.range(0, N).parallel().filter(i -> i % 1_009 > least)
                .asDoubleStream().summaryStatistics();
            System.out.println(d.getCount() + " " + d.getSum() + " " + d.getMin() + " " + d.getMax());
        }

        // Associative, and made of operators that commute, but the last negative value wins.
        int[] codes = IntStream.range(0, 5 * N).map(i -> i % 997 == 5 ? ~(i * 7_919 % 10_007) : i).toArray();
        System.out.println(Arrays.stream(codes).parallel().reduce((a, b) -> b < 0 ? b : Math.min(a, b)));
        System.out.println(Arrays.stream(codes).parallel().map(v -> v < 0 ? v : 1).reduce((a, b) -> b >= 0 ? a | b : b));

        double infinity = Double.POSITIVE_INFINITY;
        sums("infinite", with(1, infinity, infinity));
        sums("opposite infinities", with(1, infinity, -infinity));
        sums("not a number", with(1, Double.NaN, 2));
        sums("zeros", with(-0.0, 0.0, -0.0));
        sums("overflow", with(Double.MAX_VALUE, 1, 1));

        // Added plainly, each small value is lost beside a large one.
        double[] uneven = new double[1 << 20];
        Arrays.setAll(uneven, i -> i % 1_024 == 0 ? 1 : 0x1p-54);
        double exact = 1_024 + (uneven.length - 1_024) * 0x1p-54;
        System.out.println("compensated: " + (Math.abs(DoubleStream.of(uneven).parallel().sum() - exact) < 1e-12));
    }
}
