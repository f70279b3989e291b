/** One work item per pixel. */
public class AparapiMandelbrot extends Mandelbrot {
    static final class Escape extends OpenClKernel {
        int width, pixels, limit;
        double step;
        int[] counts;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < pixels) {
                double re = -2.2 + (i % width) * step;
                double im = -1.17 + (i / width) * step;
                double x = 0, y = 0;
                int n = 0;
                while (n < limit && x * x + y * y <= 4) {
                    double nextX = x * x - y * y + re;
                    y = 2 * x * y + im;
                    x = nextX;
                    n++;
                }
                counts[i] = n;
            }
        }
    }

    private final Escape kernel = new Escape();

    AparapiMandelbrot(boolean large) {
        super(large);
        kernel.width = width;
        kernel.pixels = counts.length;
        kernel.limit = maxIterations;
        kernel.step = 3.2 / width;
        kernel.counts = counts;
    }

    @Override
    void run() {
        kernel.launch(counts.length, OpenClKernel.GROUP, 1);
        kernel.get(counts);
    }

    public static void main(String[] args) {
        launch(args, AparapiMandelbrot::new);
    }
}
