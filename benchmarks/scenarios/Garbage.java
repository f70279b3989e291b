import java.util.stream.IntStream;

/** Each item fills about 1 KB of arrays whose sizes and indices are known only at run time, and drops them. */
public class Garbage extends Workload {
    private static final int ARRAYS = 4;

    private final int items;
    private long total;

    Garbage(boolean large) {
        items = large ? 100_000_000 : 2_000_000;
    }

    @Override
    void reset() {
        total = -1;
    }

    @Override
    void run() {
        total = IntStream.range(0, items).parallel().mapToLong(Garbage::churn).sum();
    }

    private static long churn(int item) {
        int state = item;
        for (int round = 0; round < ARRAYS; round++) {
            int[] scratch = new int[56 + (state & 15)];
            for (int i = 0; i < scratch.length; i++) {
                state = state * 1_664_525 + 1_013_904_223;
                scratch[i] = state >>> 8;
            }
            state += scratch[(state >>> 8) % scratch.length];
        }
        return state;
    }

    @Override
    void digest(Digest digest) {
        digest.add(total);
    }

    public static void main(String[] args) {
        launch(args, Garbage::new);
    }
}
