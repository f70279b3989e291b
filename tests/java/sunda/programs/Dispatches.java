package sunda.programs;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import sunda.Sunda;

/**
 * Runs as many small streams as its argument says, with objects, allocation and an exit among them. It prints how much
 * the process grew during the second half: resident bytes, live heap bytes, open files and threads.
 */
public final class Dispatches {
    private static final int N = 64;
    private static final int STREAMS_IN_A_ROUND = 3;

    private Dispatches() {
    }

    private record Box(int value) {
    }

    public static void main(String[] arguments) throws IOException {
        int streams = Integer.parseInt(arguments[0]);
        long[] before = runAndMeasure(streams / 2);
        long[] after = runAndMeasure(streams / 2);
        for (int i = 0; i < after.length; i++) {
            System.out.println(after[i] - before[i]);
        }
        System.out.println(Sunda.stats().streams() - Sunda.stats().offloadedStreams());
    }

    private static long[] runAndMeasure(int streams) throws IOException {
        for (int i = 0; i < streams; i += STREAMS_IN_A_ROUND) {
            round(i);
        }
        System.gc();
        long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
        return new long[] {pages * 4096, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
            new File("/proc/self/fd").list().length, Thread.activeCount()};
    }

    private static void round(int seed) {
        int[] values = new int[N];
        Box[] boxes = new Box[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            values[i] = seed;
            values[i] += i == seed % N ? (int) Math.signum(Thread.currentThread().getPriority()) : 1;
        });
        IntStream.range(0, N).parallel().forEach(i -> boxes[i] = new Box(values[i]));
        if (Arrays.stream(boxes).parallel().mapToLong(Box::value).sum() != N * (seed + 1L)) {
            throw new AssertionError("round " + seed + " went wrong");
        }
    }
}
