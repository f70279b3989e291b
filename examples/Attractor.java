import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** Newton's method for z^3 = 1 from each point of a square: which root does it reach, and in how many steps? */
public final class Attractor {
    private static final int SIZE = 2048;
    private static final int MOST_STEPS = 40;
    private static final int RUNS = 12;

    private Attractor() {
    }

    record Complex(double re, double im) {
        Complex minus(Complex other) {
            return new Complex(re - other.re, im - other.im);
        }

        Complex times(Complex other) {
            return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
        }

        Complex over(Complex other) {
            double scale = 1 / other.norm();
            return times(new Complex(other.re * scale, -other.im * scale));
        }

        double norm() {
            return re * re + im * im;
        }
    }

    static int colour(int pixel) {
        Complex z = new Complex((pixel % SIZE + 0.5) * 4 / SIZE - 2, (pixel / SIZE + 0.5) * 4 / SIZE - 2);
        for (int step = 0; step < MOST_STEPS; step++) {
            Complex square = z.times(z);
            Complex error = square.times(z).minus(new Complex(1, 0));
            if (error.norm() < 1e-20) {
                return 3 * step + (z.re > 0 ? 0 : z.im > 0 ? 1 : 2);
            }
            z = z.minus(error.over(square.times(new Complex(3, 0))));
        }
        return -1;
    }

    public static void main(String[] arguments) {
        int[] image = new int[SIZE * SIZE];
        double best = Double.POSITIVE_INFINITY;
        for (int run = 0; run < RUNS; run++) {
            Arrays.fill(image, 0);
            long start = System.nanoTime();
            IntStream.range(0, image.length).parallel().forEach(pixel -> image[pixel] = colour(pixel));
            best = Math.min(best, (System.nanoTime() - start) / 1e6);
        }
        System.out.printf(Locale.ROOT, "image %08x in %.1f ms (the best of %d)%n", Arrays.hashCode(image), best, RUNS);
    }
}
