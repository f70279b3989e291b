package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A Java command line that knows nothing of Sunda. */
record Command(Jdk jdk, List<String> words) {
    private static final Map<Command, String> STOCK_OUTPUTS = new ConcurrentHashMap<>();

    Command withArguments(Object... arguments) {
        return new Command(jdk, Stream.concat(words.stream(), Stream.of(arguments).map(String::valueOf)).toList());
    }

    Outcome run(String... flags) {
        return jdk.run(Stream.concat(Stream.of(flags), words.stream()).toArray(String[]::new));
    }

    /** Asserts that it prints the same with Sunda and these flags as without, and nothing else. */
    Report compareOn(String device, String... flags) {
        return expectOn(device, STOCK_OUTPUTS.computeIfAbsent(this, stock -> stock.run().quietOutput()), flags);
    }

    Report expectOn(String device, String output, String... flags) {
        try {
            Path report = Files.createTempFile("sunda-test", ".jsonl");
            try {
                Stream<String> sunda = Stream.of(Jdk.AGENT, "-Dsunda.device=" + device, "-Dsunda.report=" + report);
                assertEquals(output, run(Stream.concat(sunda, Stream.of(flags)).toArray(String[]::new)).quietOutput(),
                        jdk + " " + device + " " + List.of(flags));
                return Report.read(report);
            } finally {
                Files.delete(report);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
