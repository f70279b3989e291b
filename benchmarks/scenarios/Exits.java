import java.util.stream.IntStream;

/**
 * Mandelbrot in which one item in every {@code -Dperiod} reads the clock, which no device can do. With
 * {@code -DafterWrite=true} the item has written its pixel by then, so it must be resumed and cannot be run again.
 */
public class Exits extends Mandelbrot {
    private static final boolean AFTER_WRITE = Boolean.getBoolean("afterWrite");

    private final int period = Integer.getInteger("period", Integer.MAX_VALUE);
    private final long deadline = System.nanoTime() + Long.MAX_VALUE / 2;

    Exits(boolean large) {
        super(large);
    }

    @Override
    void run() {
        double step = 3.2 / width;
        IntStream.range(0, width * height).parallel().forEach(i -> {
            if (!AFTER_WRITE) {
                checkDeadline(i);
            }
            counts[i] = escapeTime(-2.2 + (i % width) * step, -1.17 + (i / width) * step, maxIterations);
            if (AFTER_WRITE) {
                checkDeadline(i);
            }
        });
    }

    private void checkDeadline(int item) {
        if ((item + 1) % period == 0 && System.nanoTime() - deadline > 0) {
            throw new IllegalStateException("out of time");
        }
    }

    public static void main(String[] args) {
        launch(args, Exits::new);
    }
}
