import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Runs one stream of the given number of items for about the given number of seconds, while another thread allocates.
 * Prints the longest time that one allocation took in ms, and the stream's seconds.
 */
public final class Pauses {
    private static volatile byte[] latest;
    private static volatile boolean running = true;
    private static long longestNanos;

    private Pauses() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        long[] states = new long[Integer.parseInt(arguments[0])];
        long steps = 1;
        while (spin(states, steps) < 0.2 || spin(states, steps) < 0.2) {
            steps *= 2;
        }
        steps = (long) (steps * Double.parseDouble(arguments[1]) / spin(states, steps));
        Thread allocator = new Thread(Pauses::allocate);
        allocator.start();
        double seconds = spin(states, steps);
        running = false;
        allocator.join();
        System.out.println(longestNanos / 1e6 + " " + seconds);
    }

    /** It rests, so that it seldom has to wait for a core, and still fills the heap several times a second. */
    private static void allocate() {
        while (running) {
            long start = System.nanoTime();
            latest = new byte[1 << 18];
            longestNanos = Math.max(longestNanos, System.nanoTime() - start);
            LockSupport.parkNanos(500_000);
        }
    }

    private static double spin(long[] states, long steps) {
        long start = System.nanoTime();
        IntStream.range(0, states.length).parallel().forEach(i -> {
            long state = states[i] + i;
            for (long step = 0; step < steps; step++) {
                state = state * 6364136223846793005L + (state >>> 29) + 1;
            }
            states[i] = state;
        });
        return (System.nanoTime() - start) / 1e9;
    }
}
