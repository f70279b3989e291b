import java.util.Arrays;
import java.util.SplittableRandom;

/** Dynamic programming: the Levenshtein distance from each DNA read to the nearest of a set of references. */
public class EditDistance extends Workload {
    private final String[] reads;
    private final String[] references;
    private int[] distances;

    EditDistance(boolean large) {
        SplittableRandom random = new SplittableRandom(24);
        reads = new String[large ? 120_000 : 2_500];
        references = new String[large ? 12 : 8];
        Arrays.setAll(reads, i -> sequence(random, 30 + random.nextInt(30)));
        Arrays.setAll(references, i -> sequence(random, 50));
    }

    private static String sequence(SplittableRandom random, int length) {
        StringBuilder bases = new StringBuilder();
        random.ints(length, 0, 4).forEach(base -> bases.append("ACGT".charAt(base)));
        return bases.toString();
    }

    @Override
    void reset() {
        distances = null;
    }

    @Override
    void run() {
        distances = Arrays.stream(reads).parallel().mapToInt(read -> {
            int least = Integer.MAX_VALUE;
            for (String reference : references) {
                least = Math.min(least, levenshtein(read, reference));
            }
            return least;
        }).toArray();
    }

    private static int levenshtein(String a, String b) {
        int[] previous = new int[b.length() + 1];
        int[] current = new int[b.length() + 1];
        for (int j = 0; j <= b.length(); j++) {
            previous[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            current[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substitution = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(substitution, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] finished = current;
            current = previous;
            previous = finished;
        }
        return previous[b.length()];
    }

    @Override
    void digest(Digest digest) {
        digest.add(distances);
    }

    public static void main(String[] args) {
        launch(args, EditDistance::new);
    }
}
