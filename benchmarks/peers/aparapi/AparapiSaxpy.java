/** One work item per element. */
public class AparapiSaxpy extends Saxpy {
    static final class Scale extends OpenClKernel {
        int n;
        float a;
        float[] x, y;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < n) {
                y[i] = y[i] + a * x[i];
            }
        }
    }

    private final Scale kernel = new Scale();

    AparapiSaxpy(boolean large) {
        super(large);
        kernel.n = x.length;
        kernel.a = 1.7f;
        kernel.x = x;
        kernel.y = y;
    }

    @Override
    void run() {
        kernel.put(x).put(y);
        kernel.launch(x.length, OpenClKernel.GROUP, 1);
        kernel.get(y);
    }

    public static void main(String[] args) {
        launch(args, AparapiSaxpy::new);
    }
}
