import java.util.stream.IntStream;

/** Negated integers in comparisons, maxima and minima, which a GPU's assembler has been seen to get wrong. */
public class Negations {
    public static void main(String[] args) {
        for (int shared : new int[] {3, -3, 5000, Integer.MIN_VALUE}) {
            System.out.println(IntStream.range(-2000, 2000).parallel().mapToLong(i -> {
                long wide = (long) i * shared;
                int flags = -Math.abs(shared) > -100 ? 1 : 0;
                flags |= -Math.abs(i) > -100 ? 2 : 0;
                flags |= -Math.abs(wide) > -1000 ? 4 : 0;
                flags |= Math.abs(shared) < 0 ? 8 : 0;
                int other = i * 7919 % 1000;
                flags += 16 * Math.max(Math.max(other, -i), shared % 7) + 3 * Math.min(Math.min(other, -i), shared % 9);
                flags += 5 * Math.max(other, Math.abs(Integer.compare(Math.abs(i), shared)));
                return flags * (i + 2001L);
            }).sum());
        }
    }
}
