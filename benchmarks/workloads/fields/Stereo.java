import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Computer vision: a depth map from two grey images, by block matching on the sum of absolute differences. */
public class Stereo extends Workload {
    private static final int RADIUS = 2;

    private final int width;
    private final int height;
    private final int maxShift;
    private final byte[] left;
    private final byte[] right;
    private final int[][] disparity;

    Stereo(boolean large) {
        width = large ? 3840 : 480;
        height = large ? 2160 : 320;
        maxShift = large ? 48 : 24;
        left = new byte[width * height];
        right = new byte[width * height];
        disparity = new int[height][width];
        SplittableRandom random = new SplittableRandom(28);
        random.nextBytes(left);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int shift = (x / 60 + y / 40) % maxShift;
                right[y * width + x] = (byte) (left[y * width + Math.min(width - 1, x + shift)] ^ random.nextInt(8));
            }
        }
    }

    @Override
    void reset() {
        for (int[] row : disparity) {
            Arrays.fill(row, -1);
        }
    }

    @Override
    void run() {
        IntStream.range(RADIUS, height - RADIUS).parallel().forEach(y -> {
            for (int x = RADIUS; x < width - RADIUS; x++) {
                disparity[y][x] = bestShift(x, y);
            }
        });
    }

    private int bestShift(int x, int y) {
        int best = 0;
        int leastCost = Integer.MAX_VALUE;
        for (int shift = 0; shift < maxShift && x - shift >= RADIUS; shift++) {
            int cost = 0;
            for (int dy = -RADIUS; dy <= RADIUS; dy++) {
                for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                    int at = (y + dy) * width + x + dx;
                    cost += Math.abs((left[at] & 0xFF) - (right[at - shift] & 0xFF));
                }
            }
            if (cost < leastCost) {
                leastCost = cost;
                best = shift;
            }
        }
        return best;
    }

    @Override
    void digest(Digest digest) {
        for (int[] row : disparity) {
            digest.add(row);
        }
    }

    public static void main(String[] args) {
        launch(args, Stereo::new);
    }
}
