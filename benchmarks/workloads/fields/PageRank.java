import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Graphs: twenty rounds of PageRank over lists of incoming links, whose lengths follow a power law. */
public class PageRank extends Workload {
    private static final int ROUNDS = 20;
    private static final double DAMPING = 0.85;

    private final int pages;
    private final int[][] linksTo;
    private final int[] outDegree;
    private double[] rank;

    PageRank(boolean large) {
        pages = large ? 2_000_000 : 100_000;
        linksTo = new int[pages][];
        outDegree = new int[pages];
        SplittableRandom random = new SplittableRandom(21);
        for (int page = 0; page < pages; page++) {
            int count = (int) Math.min(2_000, 6 / Math.sqrt(1 - random.nextDouble()));
            linksTo[page] = random.ints(count, 0, pages).sorted().toArray();
            for (int from : linksTo[page]) {
                outDegree[from]++;
            }
        }
    }

    @Override
    void reset() {
        rank = new double[pages];
        Arrays.fill(rank, 1.0 / pages);
    }

    @Override
    void run() {
        for (int round = 0; round < ROUNDS; round++) {
            rank = next(rank);
        }
    }

    private double[] next(double[] current) {
        double stranded = IntStream.range(0, pages).parallel()
                .filter(page -> outDegree[page] == 0)
                .mapToDouble(page -> current[page])
                .sum();
        double base = (1 - DAMPING + DAMPING * stranded) / pages;
        return IntStream.range(0, pages).parallel().mapToDouble(page -> {
            double received = 0;
            for (int from : linksTo[page]) {
                received += current[from] / outDegree[from];
            }
            return base + DAMPING * received;
        }).toArray();
    }

    @Override
    void digest(Digest digest) {
        digest.add(rank);
    }

    public static void main(String[] args) {
        launch(args, PageRank::new);
    }
}
