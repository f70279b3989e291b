package sunda.programs;

import java.util.Arrays;
import java.util.stream.IntStream;
import sunda.Sunda;

/** Updates an array in a scope, and prints whether it came back right, or else the message of the exception. */
public final class LostScope {
    private static final int N = 100_000;
    private static final int STEPS = 3;

    private LostScope() {
    }

    public static void main(String[] arguments) {
        int[] counts = new int[N];
        try (Sunda.Scope scope = Sunda.keepOnDevice((Object) counts)) {
            for (int step = 0; step < STEPS; step++) {
                IntStream.range(0, N).parallel().forEach(i -> counts[i]++);
                if (step == 1) {
                    scope.sync();
                }
            }
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
            return;
        }
        System.out.println(Arrays.stream(counts).allMatch(count -> count == STEPS));
    }
}
