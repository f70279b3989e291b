package fuzz;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Keeps a {@link Worker} running, so that a crash or a hang costs one program. For one thread. */
final class WorkerProcess implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 90;

    private final Options options;
    private final Path report;
    private Process process;
    private ObjectOutputStream cases;
    private BufferedReader answers;

    WorkerProcess(Options options) throws IOException {
        this.options = options;
        report = Files.createTempFile("sunda-fuzz", ".jsonl");
    }

    Verdict judge(Case program) throws IOException {
        if (process == null) {
            start();
        }
        Process running = process;
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(running::destroyForcibly,
                CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS));
        StringBuilder output = new StringBuilder();
        try {
            cases.writeObject(program);
            cases.reset();
            cases.flush();
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                Verdict verdict = Verdict.parse(line);
                if (verdict != null) {
                    System.out.print(output);
                    watchdog.cancel(false);
                    return verdict;
                }
                output.append(line).append('\n');
            }
        } catch (IOException e) {
            output.append(e);
        }
        boolean hasHung = !watchdog.cancel(false);
        stop();
        return Verdict.failed((hasHung ? "the JVM hung\n" : "the JVM ended\n") + output);
    }

    private void start() throws IOException {
        List<String> command = new ArrayList<>(List.of(options.java(), "-javaagent:" + options.jar(),
                "-Dsunda.device=" + options.device(), "-Dsunda.report=" + report, "-Dsunda.cache=off", "-Xss8m",
                "-XX:TieredStopAtLevel=1", "-XX:ErrorFile=" + options.failures().resolve("crash-%p.log"),
                "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2"));
        command.addAll(options.flags());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        cases = new ObjectOutputStream(process.getOutputStream());
        answers = process.inputReader();
    }

    private void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        Files.delete(report);
    }
}
