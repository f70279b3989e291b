import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Trees: a regression forest of linked nodes predicts a value for each row of a table. */
public class RandomForest extends Workload {
    private static final int FEATURES = 24;
    private static final int MAX_DEPTH = 10;

    static final class Node {
        int feature;
        float threshold;
        double prediction;
        Node left;
        Node right;

        boolean isLeaf() {
            return left == null;
        }
    }

    private final List<Node> trees = new ArrayList<>();
    private final float[][] rows;
    private double[] predictions;

    RandomForest(boolean large) {
        SplittableRandom random = new SplittableRandom(25);
        for (int i = 0; i < (large ? 100 : 50); i++) {
            trees.add(grow(random, 0));
        }
        rows = new float[large ? 1_500_000 : 30_000][FEATURES];
        for (float[] row : rows) {
            for (int i = 0; i < FEATURES; i++) {
                row[i] = random.nextFloat();
            }
        }
    }

    private static Node grow(SplittableRandom random, int depth) {
        Node node = new Node();
        if (depth == MAX_DEPTH || depth > 3 && random.nextInt(7) == 0) {
            node.prediction = 100 * random.nextDouble();
        } else {
            node.feature = random.nextInt(FEATURES);
            node.threshold = 0.2f + 0.6f * random.nextFloat();
            node.left = grow(random, depth + 1);
            node.right = grow(random, depth + 1);
        }
        return node;
    }

    @Override
    void reset() {
        predictions = null;
    }

    @Override
    void run() {
        predictions = Arrays.stream(rows).parallel().mapToDouble(this::predict).toArray();
    }

    private double predict(float[] row) {
        double total = 0;
        for (Node tree : trees) {
            Node node = tree;
            while (!node.isLeaf()) {
                node = row[node.feature] <= node.threshold ? node.left : node.right;
            }
            total += node.prediction;
        }
        return total / trees.size();
    }

    @Override
    void digest(Digest digest) {
        digest.add(predictions);
    }

    public static void main(String[] args) {
        launch(args, RandomForest::new);
    }
}
