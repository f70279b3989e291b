/** One work item per cell of a flat grid, and one pass per sweep, so the grid stays on the device. */
public class AparapiJacobi extends Jacobi {
    static final class Sweep extends OpenClKernel {
        int n;
        float[] grid, scratch;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < n * n) {
                if (getPassId() % 2 == 0) {
                    scratch[i] = relaxed(grid, i);
                } else {
                    grid[i] = relaxed(scratch, i);
                }
            }
        }

        float relaxed(float[] from, int i) {
            int row = i / n, column = i % n;
            if (row == 0 || row == n - 1 || column == 0 || column == n - 1) {
                return from[i];
            }
            return 0.25f * (from[i - n] + from[i + n] + from[i - 1] + from[i + 1]);
        }
    }

    private final Sweep kernel = new Sweep();

    AparapiJacobi(boolean large) {
        super(large);
        kernel.n = n;
        kernel.grid = new float[n * n];
        kernel.scratch = new float[n * n];
    }

    @Override
    void reset() {
        for (int row = 0; row < n; row++) {
            System.arraycopy(initial[row], 0, kernel.grid, row * n, n);
        }
    }

    @Override
    void run() {
        kernel.put(kernel.grid);
        kernel.launch(n * n, OpenClKernel.GROUP, SWEEPS);
        kernel.get(kernel.grid);
    }

    @Override
    void digest(Digest digest) {
        digest.add(kernel.grid);
    }

    public static void main(String[] args) {
        launch(args, AparapiJacobi::new);
    }
}
