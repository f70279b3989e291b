import java.util.Arrays;

/** Each work item sums its share of the column, and the host adds the sums. */
public class AparapiFilterSum extends FilterSum {
    static final class Scan extends OpenClKernel {
        int n, low, high, taxBasisPoints;
        int[] cents;
        long[] partials = new long[REDUCERS];

        @Override
        public void run() {
            long sum = 0;
            for (int i = getGlobalId(); i < n; i += REDUCERS) {
                int amount = cents[i];
                if (amount >= low && amount < high) {
                    sum += amount + (long) amount * taxBasisPoints / 10_000;
                }
            }
            partials[getGlobalId()] = sum;
        }
    }

    private final Scan kernel = new Scan();

    AparapiFilterSum(boolean large) {
        super(large);
        kernel.n = cents.length;
        kernel.low = 250_000;
        kernel.high = 600_000;
        kernel.taxBasisPoints = 1_900;
        kernel.cents = cents;
    }

    @Override
    void run() {
        kernel.put(cents);
        kernel.launch(OpenClKernel.REDUCERS, OpenClKernel.GROUP, 1);
        kernel.get(kernel.partials);
        total = Arrays.stream(kernel.partials).sum();
    }

    public static void main(String[] args) {
        launch(args, AparapiFilterSum::new);
    }
}
