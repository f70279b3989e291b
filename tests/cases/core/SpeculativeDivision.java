import java.util.stream.LongStream;

/** A search whose divisor would reach zero just after its last iteration. */
public class SpeculativeDivision {
    public static void main(String[] args) {
        long total = 0;
        for (int round = 0; round < 40; round++) {
            total += LongStream.range(0, 2000).parallel().map(i -> divisorWithRemainder((1L << 60) + i, 345)).sum();
        }
        System.out.println(total);
    }

    static long divisorWithRemainder(long number, long wanted) {
        long divisor = 1001, remainder;
        do {
            remainder = number % divisor;
            divisor--;
        } while (divisor > 0 && remainder != wanted);
        return divisor;
    }
}
