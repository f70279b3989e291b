package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a child process did. */
record Outcome(int status, String out, String err) {
    /** Only to end a process that hangs. */
    private static final int MOST_MINUTES = Soak.either(10, 120);

    static Outcome of(List<String> command) {
        try {
            Path out = Files.createTempFile("sunda-test", ".out");
            Path err = Files.createTempFile("sunda-test", ".err");
            Process process = new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile())
                    .start();
            try {
                assertTrue(process.waitFor(MOST_MINUTES, TimeUnit.MINUTES), command + " did not end");
                return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    Outcome succeeded() {
        assertEquals(0, status, out + err);
        return this;
    }

    /** Returns the output of a run that succeeded, and wrote nothing to the standard error stream. */
    String quietOutput() {
        assertEquals("", succeeded().err);
        return out;
    }

    void assertFailsWith(String message) {
        assertEquals(1, status, out + err);
        assertTrue(err.contains(message), err);
    }
}
