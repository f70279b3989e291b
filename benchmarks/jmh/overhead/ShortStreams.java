package overhead;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Streams that a device could run, but that are too short to gain from it. */
@State(Scope.Thread)
public class ShortStreams {
    @Param({"10", "100", "1000"})
    int items;

    private double[] values;
    private List<Integer> boxes;

    @Setup
    public void fill() {
        values = new double[items];
        boxes = IntStream.range(0, items).boxed().collect(Collectors.toList());
    }

    @Benchmark
    public double[] forEach() {
        IntStream.range(0, items).parallel().forEach(i -> values[i] = Math.sqrt(i));
        return values;
    }

    @Benchmark
    public long filterSum() {
        return boxes.parallelStream().filter(box -> box % 3 != 0).mapToLong(box -> box * box).sum();
    }
}
