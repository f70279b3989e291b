import java.util.stream.IntStream;

/** Comparisons of a negated magnitude, which a GPU's assembler has been seen to fold wrongly. */
public class NegatedAbs {
    public static void main(String[] args) {
        for (int shared : new int[] {3, -3, 5000, Integer.MIN_VALUE}) {
            System.out.println(IntStream.range(-2000, 2000).parallel().mapToLong(i -> {
                long wide = (long) i * shared;
                int flags = -Math.abs(shared) > -100 ? 1 : 0;
                flags |= -Math.abs(i) > -100 ? 2 : 0;
                flags |= -Math.abs(wide) > -1000 ? 4 : 0;
                return flags * (i + 2001L);
            }).sum());
        }
    }
}
