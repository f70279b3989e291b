/** One work item per pixel. */
public class AparapiBlur extends Blur {
    static final class Convolve extends OpenClKernel {
        int width, height, radius;
        float[] weights;
        int[] source, target;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < width * height) {
                target[i] = convolve(i % width, i / width);
            }
        }

        int convolve(int x, int y) {
            float a = 0, r = 0, g = 0, b = 0;
            int tap = 0;
            for (int dy = -radius; dy <= radius; dy++) {
                int row = limit(y + dy, height - 1) * width;
                for (int dx = -radius; dx <= radius; dx++) {
                    int pixel = source[row + limit(x + dx, width - 1)];
                    float weight = weights[tap];
                    tap++;
                    a += weight * (pixel >> 24 & 0xFF);
                    r += weight * (pixel >> 16 & 0xFF);
                    g += weight * (pixel >> 8 & 0xFF);
                    b += weight * (pixel & 0xFF);
                }
            }
            return channel(a) << 24 | channel(r) << 16 | channel(g) << 8 | channel(b);
        }

        int channel(float value) {
            return limit(round(value), 255);
        }

        int limit(int value, int most) {
            return max(0, min(most, value));
        }
    }

    private final Convolve convolve = new Convolve();

    AparapiBlur(boolean large) {
        super(large);
        convolve.width = width;
        convolve.height = height;
        convolve.radius = radius;
        convolve.weights = kernel;
        convolve.source = source;
        convolve.target = target;
    }

    @Override
    void run() {
        convolve.put(kernel).put(source);
        convolve.launch(target.length, OpenClKernel.GROUP, 1);
        convolve.get(target);
    }

    public static void main(String[] args) {
        launch(args, AparapiBlur::new);
    }
}
