package overhead;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Streams that no device can run, for their source or their lambda. */
@State(Scope.Thread)
public class JvmOnlyStreams {
    private static final int ITEMS = 100_000;

    private final Set<Integer> set =
            IntStream.range(0, ITEMS).boxed().collect(Collectors.toCollection(ConcurrentHashMap::newKeySet));

    @Benchmark
    public long concurrentSource() {
        return set.parallelStream().mapToLong(box -> box * 31L).sum();
    }

    @Benchmark
    public long iterateSource() {
        return IntStream.iterate(0, i -> i < ITEMS, i -> i + 1).parallel().mapToLong(i -> i * 31L).sum();
    }

    @Benchmark
    public long nativeCall() {
        return IntStream.range(0, ITEMS).parallel().mapToLong(i -> System.nanoTime() & i).sum();
    }
}
