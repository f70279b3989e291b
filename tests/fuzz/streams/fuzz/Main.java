package fuzz;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Generates random stream programs, runs them with and without Sunda, and shrinks those that differ. */
public final class Main {
    private static final int BATCH = 10;

    private final Options options;
    /** Null if the programs are to be generated. */
    private final List<Case> corpus;
    private final List<Case> written = Collections.synchronizedList(new ArrayList<>());
    private final AtomicInteger next = new AtomicInteger();
    private final Tally tally = new Tally();

    private Main(Options options) throws IOException, ClassNotFoundException {
        this.options = options;
        corpus = options.read() == null ? null : Corpus.read(options.read());
    }

    public static void main(String[] args) throws Exception {
        Options options;
        try {
            options = Options.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        int status = 1;
        try {
            status = new Main(options).run() ? 0 : 1;
        } catch (IOException | ExecutionException e) {
            e.printStackTrace();
        }
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
        System.exit(status);
    }

    private boolean run() throws IOException, InterruptedException, ExecutionException {
        if (options.prints()) {
            LongStream.range(options.seed(), options.seed() + options.count())
                    .forEach(seed -> System.out.println(Javac.source(seed, Generator.program(seed))));
            return true;
        }
        Files.createDirectories(options.failures());
        ExecutorService pool = Executors.newFixedThreadPool(options.jobs());
        List<Callable<Void>> jobs = Collections.nCopies(options.jobs(), this::work);
        for (Future<Void> job : pool.invokeAll(jobs, options.seconds(), TimeUnit.SECONDS)) {
            if (!job.isCancelled()) {
                job.get();
            }
        }
        if (options.write() != null) {
            Corpus.write(options.write(), written);
            return true;
        }
        tally.print(options.device());
        return tally.passes(options.leastOffloaded());
    }

    private Void work() throws IOException {
        Javac javac = corpus == null ? new Javac() : null;
        int count = corpus == null ? options.count() : corpus.size();
        try (WorkerProcess worker = new WorkerProcess(options)) {
            for (int from = next.getAndAdd(BATCH); from < count; from = next.getAndAdd(BATCH)) {
                int to = Math.min(from + BATCH, count);
                for (Case program : corpus == null ? generate(javac, from, to) : corpus.subList(from, to)) {
                    if (options.write() != null) {
                        written.add(program);
                    } else {
                        test(program, worker, javac);
                    }
                }
            }
        }
        return null;
    }

    private List<Case> generate(Javac javac, int from, int to) {
        Map<Long, Tree> programs = new TreeMap<>();
        for (long seed = options.seed() + from; seed < options.seed() + to; seed++) {
            programs.put(seed, Generator.program(seed));
        }
        return javac.compile(programs);
    }

    private void test(Case program, WorkerProcess worker, Javac javac) throws IOException {
        Instant start = Instant.now();
        Verdict verdict = worker.judge(program);
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the time is up");
        }
        tally.add(program.seed(), verdict, Duration.between(start, Instant.now()));
        if (verdict.failure() == null) {
            return;
        }
        System.out.println("FAIL seed " + program.seed() + ": " + verdict.failure());
        if (javac != null) {
            Path file = options.failures().resolve(Case.packageOf(program.seed()) + ".txt");
            Files.writeString(file,
                    new Shrinker(javac, worker, program.seed(), verdict.failure()).shrink(options.shrinking()));
            System.out.println("     see " + file);
        }
    }
}
