import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Statistics: the sampling distribution of a correlation, by resampling the pairs with replacement. */
public class Bootstrap extends Workload {
    private static final int PAIRS = 1_500;

    private final int resamples;
    private final double[] x = new double[PAIRS];
    private final double[] y = new double[PAIRS];
    private double[] correlations;

    Bootstrap(boolean large) {
        resamples = large ? 1_000_000 : 15_000;
        SplittableRandom random = new SplittableRandom(27);
        for (int i = 0; i < PAIRS; i++) {
            x[i] = 150 + 40 * random.nextDouble();
            y[i] = 0.4 * x[i] + 25 * random.nextDouble();
        }
    }

    @Override
    void reset() {
        correlations = null;
    }

    @Override
    void run() {
        correlations = IntStream.range(0, resamples).parallel()
                .mapToDouble(seed -> resampledCorrelation(new SplittableRandom(seed)))
                .toArray();
    }

    private double resampledCorrelation(SplittableRandom random) {
        int n = x.length;
        double sumX = 0, sumY = 0, sumXx = 0, sumYy = 0, sumXy = 0;
        for (int draw = 0; draw < n; draw++) {
            int i = random.nextInt(n);
            sumX += x[i];
            sumY += y[i];
            sumXx += x[i] * x[i];
            sumYy += y[i] * y[i];
            sumXy += x[i] * y[i];
        }
        return (n * sumXy - sumX * sumY) / Math.sqrt((n * sumXx - sumX * sumX) * (n * sumYy - sumY * sumY));
    }

    @Override
    void digest(Digest digest) {
        digest.add(correlations);
    }

    public static void main(String[] args) {
        launch(args, Bootstrap::new);
    }
}
