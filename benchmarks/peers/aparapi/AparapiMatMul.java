/** One work item per output element. */
public class AparapiMatMul extends MatMul {
    static final class Multiply extends OpenClKernel {
        int n;
        float[] a, b, c;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < n * n) {
                int row = i / n, column = i % n;
                float sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a[row * n + k] * b[k * n + column];
                }
                c[i] = sum;
            }
        }
    }

    private final Multiply kernel = new Multiply();

    AparapiMatMul(boolean large) {
        super(large);
        kernel.n = n;
        kernel.a = a;
        kernel.b = b;
        kernel.c = c;
    }

    @Override
    void run() {
        kernel.put(a).put(b);
        kernel.launch(c.length, OpenClKernel.GROUP, 1);
        kernel.get(c);
    }

    public static void main(String[] args) {
        launch(args, AparapiMatMul::new);
    }
}
