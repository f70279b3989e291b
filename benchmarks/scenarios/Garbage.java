import java.util.stream.IntStream;

/** Each item builds a list of about 1 KB, walks it and drops it. No compiler can keep such a list in registers. */
public class Garbage extends Workload {
    record Link(int[] values, Link next) {
    }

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
        Link head = null;
        for (int links = 3 + item % 3; links > 0; links--) {
            int[] values = new int[56 + (state & 15)];
            for (int i = 0; i < values.length; i++) {
                state = state * 1_664_525 + 1_013_904_223;
                values[i] = state >>> 8;
            }
            head = new Link(values, head);
        }
        for (Link link = head; link != null; link = link.next()) {
            state += link.values()[(state >>> 8) % link.values().length];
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
