package sunda.programs;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** Prints lines of a function of {@link Math}, two arguments and the result that a stream got for them. */
public final class MathSamples {
    private static final double[] EDGES = {0.0, -0.0, 1, -1, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final Map<String, DoubleBinaryOperator> FUNCTIONS = Map.ofEntries(
            Map.entry("sin", (x, y) -> Math.sin(x)), Map.entry("cos", (x, y) -> Math.cos(x)),
            Map.entry("tan", (x, y) -> Math.tan(x)), Map.entry("asin", (x, y) -> Math.asin(x)),
            Map.entry("acos", (x, y) -> Math.acos(x)), Map.entry("atan", (x, y) -> Math.atan(x)),
            Map.entry("exp", (x, y) -> Math.exp(x)), Map.entry("expm1", (x, y) -> Math.expm1(x)),
            Map.entry("log", (x, y) -> Math.log(x)), Map.entry("log10", (x, y) -> Math.log10(x)),
            Map.entry("log1p", (x, y) -> Math.log1p(x)), Map.entry("cbrt", (x, y) -> Math.cbrt(x)),
            Map.entry("sinh", (x, y) -> Math.sinh(x)), Map.entry("cosh", (x, y) -> Math.cosh(x)),
            Map.entry("tanh", (x, y) -> Math.tanh(x)), Map.entry("atan2", Math::atan2),
            Map.entry("hypot", Math::hypot), Map.entry("pow", Math::pow));

    private MathSamples() {
    }

    /** @param arguments the number of samples of each function */
    public static void main(String[] arguments) {
        double[] xs = new double[Integer.parseInt(arguments[0])];
        double[] ys = new double[xs.length];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < xs.length; i++) {
            boolean isEdge = i < EDGES.length * EDGES.length;
            xs[i] = isEdge ? EDGES[i / EDGES.length] : sample(random);
            ys[i] = isEdge ? EDGES[i % EDGES.length] : sample(random);
        }
        StringBuilder lines = new StringBuilder();
        FUNCTIONS.forEach((name, function) -> {
            double[] results = IntStream.range(0, xs.length).parallel()
                    .mapToDouble(i -> function.applyAsDouble(xs[i], ys[i])).toArray();
            for (int i = 0; i < xs.length; i++) {
                lines.append(String.join(" ", name, Double.toHexString(xs[i]), Double.toHexString(ys[i]),
                        Double.toHexString(results[i]))).append('\n');
            }
        });
        System.out.print(lines);
    }

    private static double sample(SplittableRandom random) {
        return switch (random.nextInt(6)) {
            case 0 -> random.nextDouble(-1, 1);
            case 1 -> random.nextDouble(-4, 4);
            case 2 -> random.nextDouble(-750, 750);
            case 3 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-60, 60));
            case 4 -> random.nextInt() * Math.PI / 2;
            default -> Double.longBitsToDouble(random.nextLong());
        };
    }
}
