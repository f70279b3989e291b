/** One work item per body. Even passes accelerate and odd ones move, so the bodies stay on the device. */
public class AparapiNBody extends NBody {
    static final class Step extends OpenClKernel {
        int n;
        float[] mass, x, y, z, vx, vy, vz;

        @Override
        public void run() {
            int i = getGlobalId();
            if (i < n) {
                if (getPassId() % 2 == 0) {
                    accelerate(i);
                } else {
                    x[i] = x[i] + vx[i] * DT;
                    y[i] = y[i] + vy[i] * DT;
                    z[i] = z[i] + vz[i] * DT;
                }
            }
        }

        void accelerate(int i) {
            float xi = x[i], yi = y[i], zi = z[i];
            float ax = 0, ay = 0, az = 0;
            for (int j = 0; j < n; j++) {
                float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
                float r2 = dx * dx + dy * dy + dz * dz + SOFTENING;
                float pull = mass[j] / (r2 * sqrt(r2));
                ax += dx * pull;
                ay += dy * pull;
                az += dz * pull;
            }
            vx[i] = vx[i] + ax * DT;
            vy[i] = vy[i] + ay * DT;
            vz[i] = vz[i] + az * DT;
        }
    }

    private final Step kernel = new Step();

    AparapiNBody(boolean large) {
        super(large);
        kernel.n = n;
        kernel.mass = mass;
        kernel.x = x;
        kernel.y = y;
        kernel.z = z;
        kernel.vx = vx;
        kernel.vy = vy;
        kernel.vz = vz;
    }

    @Override
    void run() {
        kernel.put(mass).put(x).put(y).put(z).put(vx).put(vy).put(vz);
        kernel.launch(n, OpenClKernel.SMALL_GROUP, 2 * STEPS);
        kernel.get(x).get(y).get(z).get(vx).get(vy).get(vz);
    }

    public static void main(String[] args) {
        launch(args, AparapiNBody::new);
    }
}
