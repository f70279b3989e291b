package sunda.programs;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** One stream for each way in which a kernel meets the heap. A repeated or lost effect changes the output. */
public final class Mixed {
    public static final int STREAMS = 6;

    private static final int N = 20_000;

    private Mixed() {
    }

    private static final class Cell {
        int count;
        Pair pair;
    }

    private record Pair(int left, long right) {
    }

    public static void main(String[] arguments) {
        System.out.println(digests(1));
    }

    static List<Long> digests(int seed) {
        return List.of(arrays(seed), objects(seed), resumed(seed), atomics(seed), reduction(seed), filtered(seed));
    }

    private static long arrays(int seed) {
        int[] values = IntStream.range(0, N).toArray();
        int[] alias = values;
        long[][] rows = new long[N / 100][100];
        range().forEach(i -> {
            values[i] += seed;
            rows[i / 100][i % 100] += alias[i]++;
        });
        return Arrays.hashCode(values) + 31L * Arrays.deepHashCode(rows);
    }

    private static long objects(int seed) {
        Cell[] cells = new Cell[N];
        Arrays.setAll(cells, i -> new Cell());
        range().forEach(i -> cells[i].pair = new Pair(cells[i].count += i, seed));
        return Arrays.stream(cells).mapToLong(cell -> cell.count + cell.pair.left * cell.pair.right).sum();
    }

    private static long resumed(int seed) {
        int[] steps = new int[N];
        range().forEach(i -> {
            steps[i] += seed;
            try {
                steps[i] += 1000 / (i % 500);
            } catch (ArithmeticException e) {
                steps[i] -= i;
            }
        });
        return Arrays.hashCode(steps);
    }

    private static long atomics(int seed) {
        AtomicLong total = new AtomicLong();
        range().forEach(i -> total.addAndGet(i ^ seed));
        return total.get();
    }

    private static long reduction(int seed) {
        return range().mapToLong(i -> (long) i * i + seed).sum();
    }

    private static long filtered(int seed) {
        return Arrays.hashCode(range().filter(i -> (i + seed) % 3 == 0).toArray());
    }

    private static IntStream range() {
        return IntStream.range(0, N).parallel();
    }
}
