package sunda.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Has sequential streams and one small parallel one, and then says which of Sunda's libraries are loaded. */
public final class Idle {
    private Idle() {
    }

    public static void main(String[] arguments) throws IOException {
        long sum = IntStream.range(0, 10_000_000).map(i -> i % 3).sum();
        sum += IntStream.range(0, 1000).parallel().map(i -> i % 3).sum();
        String maps = Files.readString(Path.of("/proc/self/maps"));
        System.out.println(sum + " " + maps.contains("libsunda_hook.so") + " " + maps.contains("libsunda.so"));
    }
}
