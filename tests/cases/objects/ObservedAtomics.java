import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Streams that act on what they read from many atomics, and change many of them. */
public class ObservedAtomics {
    record Owner(int slot) {}

    public static void main(String[] args) {
        int n = 40_000;
        AtomicInteger evens = new AtomicInteger(), odds = new AtomicInteger();
        AtomicLong largest = new AtomicLong();
        int[] byParity = new int[n];
        IntStream.range(0, n).parallel().forEach(i -> {
            byParity[i % 2 == 0 ? evens.getAndIncrement() : n - 1 - odds.getAndIncrement()] = i;
            largest.accumulateAndGet(i * 7919L % 10_007, Math::max);
        });
        Arrays.sort(byParity, 0, n / 2);
        Arrays.sort(byParity, n / 2, n);
        System.out.println(evens + " " + odds + " " + largest + " " + Arrays.hashCode(byParity));

        AtomicIntegerArray visited = new AtomicIntegerArray(3000);
        long firsts = IntStream.range(0, n).parallel().filter(i -> visited.compareAndSet(i * 31 % 2999, 0, 1)).count();
        System.out.println(firsts + " " + visited.toString().hashCode());

        AtomicReferenceArray<Owner> owners = new AtomicReferenceArray<>(500);
        IntStream.range(0, n).parallel().forEach(i -> owners.compareAndSet(i % 499, null, new Owner(i % 499)));
        System.out.println(owners.toString().hashCode());
    }
}
