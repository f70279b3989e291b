import sunda.Sunda;

/** Jacobi with both grids kept on the device for all of its sweeps. The copies at either end are on the clock. */
public class JacobiInScope extends Jacobi {
    JacobiInScope(boolean large) {
        super(large);
    }

    @Override
    @SuppressWarnings("try")
    void run() {
        try (var scope = Sunda.keepOnDevice(current, next)) {
            super.run();
        }
    }

    public static void main(String[] args) {
        launch(args, JacobiInScope::new);
    }
}
