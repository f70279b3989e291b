import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Sparse data: gives each document the topic whose term vector is nearest to its own. */
public class SparseCosine extends Workload {
    private static final int VOCABULARY = 5_000;

    record SparseVector(int[] terms, float[] weights) {
        /** A unit vector in which the low terms are the common ones. */
        static SparseVector random(SplittableRandom random, int draws) {
            int[] terms = random.doubles(draws).mapToInt(u -> (int) (u * u * VOCABULARY)).sorted().distinct().toArray();
            float[] weights = new float[terms.length];
            double squares = 0;
            for (int i = 0; i < weights.length; i++) {
                weights[i] = 0.1f + random.nextFloat();
                squares += weights[i] * weights[i];
            }
            for (int i = 0; i < weights.length; i++) {
                weights[i] /= (float) Math.sqrt(squares);
            }
            return new SparseVector(terms, weights);
        }

        float dot(SparseVector other) {
            float sum = 0;
            int i = 0;
            int j = 0;
            while (i < terms.length && j < other.terms.length) {
                if (terms[i] == other.terms[j]) {
                    sum += weights[i++] * other.weights[j++];
                } else if (terms[i] < other.terms[j]) {
                    i++;
                } else {
                    j++;
                }
            }
            return sum;
        }
    }

    private final List<SparseVector> documents = new ArrayList<>();
    private final List<SparseVector> topics = new ArrayList<>();
    private int[] assigned;

    SparseCosine(boolean large) {
        SplittableRandom random = new SplittableRandom(22);
        for (int i = 0; i < (large ? 120_000 : 5_000); i++) {
            documents.add(SparseVector.random(random, 20 + random.nextInt(60)));
        }
        for (int i = 0; i < (large ? 100 : 32); i++) {
            topics.add(SparseVector.random(random, 120));
        }
    }

    @Override
    void reset() {
        assigned = null;
    }

    @Override
    void run() {
        assigned = documents.parallelStream().mapToInt(this::nearestTopic).toArray();
    }

    private int nearestTopic(SparseVector document) {
        int nearest = -1;
        float best = 0;
        for (int topic = 0; topic < topics.size(); topic++) {
            float similarity = document.dot(topics.get(topic));
            if (similarity > best) {
                best = similarity;
                nearest = topic;
            }
        }
        return nearest;
    }

    @Override
    void digest(Digest digest) {
        digest.add(assigned);
    }

    public static void main(String[] args) {
        launch(args, SparseCosine::new);
    }
}
