import java.util.Arrays;
import java.util.stream.IntStream;

/** A map from one array to another. Together they take 4 GiB, or 512 MiB at the small size. */
public class BigMap extends Workload {
    private final double[] input;
    private final double[] output;

    BigMap(boolean large) {
        input = new double[large ? 1 << 28 : 1 << 25];
        output = new double[input.length];
        Arrays.setAll(input, i -> i);
    }

    @Override
    void reset() {
        Arrays.fill(output, Double.NaN);
    }

    @Override
    void run() {
        IntStream.range(0, input.length).parallel().forEach(i -> output[i] = Math.sqrt(input[i]) + 1);
    }

    @Override
    void digest(Digest digest) {
        for (double value : output) {
            digest.add(Double.doubleToLongBits(value));
        }
    }

    public static void main(String[] args) {
        launch(args, BigMap::new);
    }
}
