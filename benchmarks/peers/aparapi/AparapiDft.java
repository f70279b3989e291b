/** One work item per frequency. */
public class AparapiDft extends Dft {
    static final class Transform extends OpenClKernel {
        int n;
        double[] inRe, inIm, outRe, outIm;

        @Override
        public void run() {
            int k = getGlobalId();
            if (k < n) {
                double omega = -2 * Math.PI * k / n;
                double re = 0, im = 0;
                for (int t = 0; t < n; t++) {
                    double cosine = cos(omega * t);
                    double sine = sin(omega * t);
                    re += inRe[t] * cosine - inIm[t] * sine;
                    im += inRe[t] * sine + inIm[t] * cosine;
                }
                outRe[k] = re;
                outIm[k] = im;
            }
        }
    }

    private final Transform kernel = new Transform();

    AparapiDft(boolean large) {
        super(large);
        kernel.n = n;
        kernel.inRe = inRe;
        kernel.inIm = inIm;
        kernel.outRe = outRe;
        kernel.outIm = outIm;
    }

    @Override
    void run() {
        kernel.put(inRe).put(inIm);
        kernel.launch(n, OpenClKernel.SMALL_GROUP, 1);
        kernel.get(outRe).get(outIm);
    }

    public static void main(String[] args) {
        launch(args, AparapiDft::new);
    }
}
