import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.integration.SimpsonIntegrator;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.analysis.polynomials.PolynomialFunction;
import org.apache.commons.math3.analysis.polynomials.PolynomialSplineFunction;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.fraction.Fraction;
import org.apache.commons.math3.geometry.euclidean.threed.Rotation;
import org.apache.commons.math3.geometry.euclidean.threed.RotationConvention;
import org.apache.commons.math3.geometry.euclidean.threed.Vector3D;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.primes.Primes;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.apache.commons.math3.util.ArithmeticUtils;
import org.apache.commons.math3.util.CombinatoricsUtils;
import org.apache.commons.math3.util.FastMath;

/** Lambdas that call Apache Commons Math. */
public class CommonsMath {
    static final int N = 2_000;

    public static void main(String[] args) {
        double[] xs = IntStream.range(0, 40).asDoubleStream().toArray();
        double[] ys = Arrays.stream(xs).map(x -> x * x % 17).toArray();
        PolynomialSplineFunction spline = new SplineInterpolator().interpolate(xs, ys);
        NormalDistribution normal = new NormalDistribution(1, 2);
        PolynomialFunction polynomial = new PolynomialFunction(new double[] {1, -2, 0.5, 3});
        run("FastMath", i -> bits(FastMath.sin(i * 0.1) + FastMath.exp(i / 300.0) + FastMath.log(i + 1)
                + FastMath.pow(i, 1.7) + FastMath.atan2(i, 9)));
        run("special functions", i -> bits(Gamma.logGamma(i / 10.0 + 0.1) + Erf.erf(i / 700.0)
                + Beta.regularizedBeta(i / 2001.0, 2, 3)));
        run("distribution", i -> bits(normal.density(i / 400.0) + normal.cumulativeProbability(i / 400.0)
                + normal.inverseCumulativeProbability((i + 1) / 2002.0)));
        run("complex", i -> {
            Complex c = new Complex(i / 1000.0 - 1.5, 0.3);
            Complex z = Complex.ZERO;
            for (int k = 0; k < 30 && z.abs() < 2; k++) z = z.multiply(z).add(c);
            return bits(z.sqrt().getReal());
        });
        run("vectors", i -> bits(new Rotation(Vector3D.PLUS_K, i * 0.01, RotationConvention.VECTOR_OPERATOR)
                .applyTo(new Vector3D(i, 1, 2).normalize()).crossProduct(Vector3D.PLUS_I).getNorm()));
        run("interpolation", i -> bits(spline.value(i / 60.0) + polynomial.value(i)));
        run("roots", i -> bits(new BrentSolver().solve(100, x -> x * x * x - i - 1, 0, 20)));
        run("integration", i -> bits(new SimpsonIntegrator().integrate(10_000, x -> x * x + i, 0, 2)));
        run("matrices", i -> {
            RealMatrix matrix = new Array2DRowRealMatrix(new double[][] {{i + 1, 2, 0}, {1, 3, 1}, {0, 1, i % 7 + 4}});
            return bits(new LUDecomposition(matrix.multiply(matrix.transpose())).getDeterminant());
        });
        run("statistics", i -> bits(StatUtils.variance(ys, 0, i % 30 + 2) + new Mean().evaluate(ys, i % 9, 20)
                + new EuclideanDistance().compute(xs, ys)));
        run("integers", i -> ArithmeticUtils.gcd(i, 360) + CombinatoricsUtils.binomialCoefficient(i % 40 + 5, 5)
                + (Primes.isPrime(i) ? 1 : 0) + new Fraction(i, 12).add(Fraction.ONE_THIRD).getNumerator());
        run("random", i -> new MersenneTwister(i).nextInt(1000));
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
