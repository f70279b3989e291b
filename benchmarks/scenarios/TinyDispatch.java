import java.util.Arrays;
import java.util.stream.IntStream;

/** A thousand streams of 256 items each, so that a run's milliseconds are one stream's microseconds. */
public class TinyDispatch extends Workload {
    private static final int STREAMS = 1_000;

    private final int[] values = new int[256];

    @Override
    void reset() {
        Arrays.fill(values, 1);
    }

    @Override
    void run() {
        for (int stream = 0; stream < STREAMS; stream++) {
            IntStream.range(0, values.length).parallel().forEach(i -> values[i] = 3 * values[i] + i);
        }
    }

    @Override
    void digest(Digest digest) {
        digest.add(values);
    }

    public static void main(String[] args) {
        launch(args, large -> new TinyDispatch());
    }
}
