import java.util.Arrays;

/** Each work item counts its share of the darts, and the host adds the counts. */
public class AparapiMonteCarloPi extends MonteCarloPi {
    static final class Count extends OpenClKernel {
        long seed, darts;
        long[] partials = new long[REDUCERS];

        @Override
        public void run() {
            long hits = 0;
            for (long i = getGlobalId(); i < darts; i += REDUCERS) {
                double x = uniform(2 * i);
                double y = uniform(2 * i + 1);
                if (x * x + y * y <= 1) {
                    hits++;
                }
            }
            partials[getGlobalId()] = hits;
        }

        double uniform(long position) {
            long z = seed + position * 0x9E3779B97F4A7C15L;
            z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
            z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
            return ((z ^ (z >>> 31)) >>> 11) * 0x1.0p-53;
        }
    }

    private final Count kernel = new Count();

    AparapiMonteCarloPi(boolean large) {
        super(large);
        kernel.seed = seed;
        kernel.darts = darts;
    }

    @Override
    void run() {
        kernel.launch(OpenClKernel.REDUCERS, OpenClKernel.GROUP, 1);
        kernel.get(kernel.partials);
        hits = Arrays.stream(kernel.partials).sum();
    }

    public static void main(String[] args) {
        launch(args, AparapiMonteCarloPi::new);
    }
}
