package sunda.programs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sunda.Sunda;

/** Streams inside {@code keepOnDevice} scopes, with all the ways in which a part of one can reach the JVM. */
public final class Scopes {
    private static final int SIZE = 100_000;
    private static final int STEPS = 20;

    private Scopes() {
    }

    private record Row(float[] cells) {
    }

    public static void main(String[] args) {
        long before = Sunda.stats().uploadedBytes();
        smoothArrays();
        smoothGraph();
        System.err.println(Sunda.stats().uploadedBytes() - before);
        shareWithTheJvm();
        survive();
        nest();
        leaveByOtherWays();
        foldInPlace();
    }

    private static void smoothArrays() {
        int[] a = IntStream.range(0, SIZE).toArray();
        int[] b = new int[SIZE];
        try (Sunda.Scope scope = Sunda.keepOnDevice(a, b, null)) {
            for (int step = 0; step < STEPS; step++) {
                int[] from = step % 2 == 0 ? a : b;
                int[] to = step % 2 == 0 ? b : a;
                IntStream.range(1, SIZE - 1).parallel().forEach(i -> to[i] = from[i - 1] * 3 ^ from[i + 1]);
            }
            scope.sync();
            print("synced", a);
            a[7] = -1;
            System.out.println(Arrays.stream(a).parallel().asLongStream().sum());
        }
    }

    private static void smoothGraph() {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            rows.add(new Row(new float[SIZE / 100]));
        }
        Sunda.Scope scope = Sunda.keepOnDevice(rows);
        for (int step = 0; step < STEPS; step++) {
            rows.parallelStream().forEach(row -> {
                for (int k = 1; k < row.cells.length; k++) {
                    row.cells[k] += row.cells[k - 1] / 2 + 1;
                }
            });
        }
        scope.close();
        scope.close();
        System.out.println(rows.stream().mapToInt(row -> Arrays.hashCode(row.cells)).sum());
    }

    private static void shareWithTheJvm() {
        int[] a = new int[SIZE];
        AtomicInteger tickets = new AtomicInteger();
        try (Sunda.Scope scope = Sunda.keepOnDevice(a)) {
            scramble(a);
            IntStream.range(0, SIZE).parallel().forEach(i -> {
                a[i]++;
                a[i] += i % 1000 == 0 ? String.format("%d", a[i]).length() : 1;
            });
            scramble(a);
            System.out.println(IntStream.range(0, SIZE).parallel().reduce((i, j) -> a[j] > a[i] ? j : i));
            scramble(a);
            System.out.println(IntStream.range(0, SIZE).parallel().boxed()
                    .collect(Collectors.summingLong(i -> a[i])));
            scramble(a);
            System.out.println(IntStream.iterate(0, i -> i + 1).parallel().limit(SIZE).map(i -> a[i]).sum());
            scramble(a);
            IntStream.range(0, SIZE).parallel().forEach(i -> a[i] += tickets.incrementAndGet() > 0 ? 1 : 0);
            scramble(a);
            scope.sync();
        }
        print("shared", a);
    }

    private static void survive() {
        int[] a = new int[SIZE];
        try (Sunda.Scope scope = Sunda.keepOnDevice(a)) {
            scramble(a);
            System.out.println(IntStream.range(0, SIZE).parallel().map(i -> a[i + 1]).sum());
            scope.sync();
        } catch (ArrayIndexOutOfBoundsException e) {
            print("thrown", a);
        }
    }

    private static void nest() {
        int[] a = new int[SIZE];
        int[] b = new int[SIZE];
        try (Sunda.Scope outer = Sunda.keepOnDevice(a)) {
            scramble(a);
            try (Sunda.Scope inner = Sunda.keepOnDevice(b)) {
                scramble(a);
                Arrays.parallelSetAll(b, i -> a[i] + 1);
                inner.sync();
            }
            IntStream.range(0, SIZE).parallel().forEach(i -> a[i] -= b[i] / 2);
            outer.sync();
        }
        print("nested", a);
    }

    private static void leaveByOtherWays() {
        int[] a = new int[SIZE];
        BitSet flags = new BitSet(SIZE);
        try (Sunda.Scope outer = Sunda.keepOnDevice(a, flags)) {
            scramble(a);
            try (Sunda.Scope empty = Sunda.keepOnDevice(new int[8])) {
                print("in an empty scope", a);
                empty.sync();
            }
            scramble(a);
            System.out.println(Arrays.stream(a, 5, 9).parallel().iterator().nextInt());
            scramble(a);
            flags.set(5);
            System.out.println(IntStream.range(0, SIZE).parallel().filter(flags::get).count());
            outer.sync();
        }
    }

    private static void foldInPlace() {
        int[][] rows = new int[2000][200];
        Arrays.stream(rows).forEach(row -> Arrays.fill(row, 1));
        try (Sunda.Scope scope = Sunda.keepOnDevice((Object) rows)) {
            int[] total = Arrays.stream(rows).parallel().reduce((sum, row) -> {
                for (int k = 0; k < sum.length; k++) {
                    sum[k] += row[k];
                }
                return sum;
            }).orElseThrow();
            System.out.println(Arrays.stream(total).parallel().sum());
            scope.sync();
        }
    }

    private static void scramble(int[] a) {
        IntStream.range(0, a.length).parallel().forEach(i -> a[i] = (a[i] + i) * 0x9E3779B9 >>> 3);
    }

    private static void print(String name, int[] a) {
        System.out.println(name + " " + Arrays.hashCode(a));
    }
}
