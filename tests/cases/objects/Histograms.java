import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Additions that a core may hold back: none is lost, and none is missed by an item that looks. */
public class Histograms {
    static final int ITEMS = 200_000;
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    public static void main(String[] args) {
        for (int bins : new int[] {1, 256, 1025, 50_000}) {
            countInBothWidths(bins);
            countInAdders(bins);
        }
        countBesideExits();
        readOwnAdditions();
        addToNewObjects();
    }

    static int bin(int item, int bins) {
        return (item * 0x9E3779B9 >>> 8) % bins;
    }

    static void countInBothWidths(int bins) {
        AtomicIntegerArray counts = new AtomicIntegerArray(bins);
        AtomicLongArray sums = new AtomicLongArray(bins);
        IntStream.range(0, ITEMS).parallel().forEach(i -> {
            counts.addAndGet(bin(i, bins), Integer.MAX_VALUE - i);
            sums.addAndGet(bin(i + 1, bins), -3_000_000_000L * i);
        });
        System.out.println(counts.toString().hashCode() + " " + sums.toString().hashCode());
    }

    static void countInAdders(int bins) {
        LongAdder[] adders = new LongAdder[bins];
        Arrays.setAll(adders, i -> new LongAdder());
        IntStream.range(0, ITEMS).parallel().filter(i -> i % 3 != 0).forEach(i -> adders[bin(i, bins)].add(i));
        System.out.println(Arrays.toString(adders).hashCode());
    }

    static void countBesideExits() {
        AtomicIntegerArray counts = new AtomicIntegerArray(100);
        IntStream.range(0, ITEMS).parallel().forEach(i -> {
            counts.incrementAndGet(bin(i, 100));
            if (i % 20_011 == 0) Thread.yield();
            counts.decrementAndGet(i % 7);
        });
        System.out.println(counts);
    }

    static void readOwnAdditions() {
        int[] cells = new int[ITEMS];
        long sum = IntStream.range(0, ITEMS).parallel().mapToLong(i -> {
            INTS.getAndAdd(cells, i, i);
            return cells[i];
        }).sum();
        System.out.println(sum + " " + Arrays.hashCode(cells));
    }

    static void addToNewObjects() {
        AtomicLong total = new AtomicLong();
        long sum = IntStream.range(0, ITEMS).parallel().mapToLong(i -> {
            AtomicLong[] some = new AtomicLong[2 + i % 3];
            for (int k = 0; k < some.length; k++) some[k] = k == i % 2 ? total : new AtomicLong();
            some[i / 2 % 2].addAndGet(i);
            return some.length;
        }).sum();
        System.out.println(sum + " " + total);
    }
}
