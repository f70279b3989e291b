import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Atomics and locks that no other thread contends for, and shared counters. */
public class Concurrency {
    static final int N = 2_000;

    public static void main(String[] args) {
        LongAdder adder = new LongAdder();
        DoubleAdder reals = new DoubleAdder();
        LongAccumulator most = new LongAccumulator(Math::max, 0);
        AtomicBoolean seen = new AtomicBoolean();
        AtomicLong least = new AtomicLong(Long.MAX_VALUE);
        AtomicReference<Best> best = new AtomicReference<>(new Best(-1));
        AtomicReferenceArray<String> slots = new AtomicReferenceArray<>(N);
        AtomicInteger next = new AtomicInteger();
        int[] compacted = new int[N];
        run("adder", i -> {
            adder.increment();
            return i;
        });
        run("double adder", i -> {
            if (i % 100 == 0) reals.add(i * 0.5);
            return i;
        });
        run("accumulator", i -> {
            most.accumulate(i * 7919L % 1000);
            return i;
        });
        run("flag", i -> {
            if (i % 500 == 499) seen.compareAndSet(false, true);
            return i;
        });
        run("least", i -> least.accumulateAndGet(i * 7919L % 1000 + 5, Math::min) > 0 ? 1 : 0);
        run("best", i -> best.updateAndGet(old -> old.score() < i % 777 ? new Best(i % 777) : old) != null ? 1 : 0);
        run("slots", i -> {
            slots.set(i, "s" + i);
            return i;
        });
        run("compact", i -> i % 3 == 0 ? compacted[next.getAndIncrement()] = i : 0);
        run("lazy static", i -> squares()[i % 10]);
        run("local locks", i -> new StringBuffer().append(i).append('x').toString().hashCode());
        System.out.println(adder + " " + reals + " " + most + " " + seen + " " + least + " " + best + " " + slots.get(77)
                + " " + Arrays.stream(compacted).sum());
    }

    record Best(int score) {}

    static int[] squares;

    static int[] squares() {
        if (squares == null) {
            synchronized (Concurrency.class) {
                squares = IntStream.range(0, 10).map(k -> k * k).toArray();
            }
        }
        return squares;
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
