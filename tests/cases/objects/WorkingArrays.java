import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Arrays that never leave their item: swapped, made in loops, compared, empty, and longer than expected. */
public class WorkingArrays {
    public static void main(String[] args) {
        show(i -> swapped(i, 5 + i % 40));
        show(i -> swapped(i, i % 3000 == 2999 ? 900 : 3));
        show(WorkingArrays::madeInLoop);
        show(WorkingArrays::outlivesItsSuccessor);
        show(WorkingArrays::compared);
    }

    static void show(IntUnaryOperator item) {
        System.out.println(IntStream.range(0, 20_000).parallel().mapToLong(i -> item.applyAsInt(i) * (i + 1L)).sum());
    }

    static int swapped(int seed, int length) {
        int[] now = new int[length], next = new int[length + 1];
        for (int step = 0; step < seed % 7; step++) {
            for (int k = 1; k < length; k++) next[k] = now[k - 1] * 3 + next[k - 1] + seed + now.length;
            int[] old = now;
            now = next;
            next = old;
        }
        return now[length - 1] + next.length;
    }

    static int madeInLoop(int seed) {
        int sum = 0;
        for (int round = 0; round < 1 + seed % 4; round++) {
            byte[] counts = new byte[20];
            for (int k = 0; k < 300; k++) counts[(seed + k * k * round) % 20]++;
            sum = sum * 31 + counts[seed % 20];
        }
        return sum;
    }

    static int outlivesItsSuccessor(int seed) {
        long[] last = new long[20];
        for (int round = 0; round < 2 + seed % 3; round++) {
            long[] fresh = new long[20];
            for (int k = 0; k < 20; k++) fresh[k] = last[19 - k] * 5 + seed + k;
            last = fresh;
        }
        return (int) last[seed % 20];
    }

    static int compared(int seed) {
        char[] a = new char[seed % 2], b = new char[seed % 3];
        char[] chosen = seed % 5 == 0 ? a : b;
        return (chosen == a ? 1 : 0) + (a == b ? 2 : 0) + 4 * chosen.length;
    }
}
