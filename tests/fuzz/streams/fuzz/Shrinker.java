package fuzz;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Makes a failing program smaller, for as long as it still fails. */
final class Shrinker {
    /** For each part, how many of the parts inside it are tried in its place. */
    private static final int MOST_HOISTS = 3;

    private final Javac javac;
    private final WorkerProcess worker;
    private final long seed;
    private Tree program;
    private String failure;

    Shrinker(Javac javac, WorkerProcess worker, long seed, String failure) {
        this.javac = javac;
        this.worker = worker;
        this.seed = seed;
        this.program = Generator.program(seed);
        this.failure = failure;
    }

    /** Gives the source, with its failure in a comment at the end. */
    String shrink(Duration limit) throws IOException {
        Instant deadline = Instant.now().plus(limit);
        for (Tree before = null; before != program;) {
            before = program;
            for (int k = 0; k < program.expansions().size() && Instant.now().isBefore(deadline);) {
                k += simplify(program.expansions().get(k)) ? 0 : 1;
            }
        }
        return Javac.source(seed, program) + "/* " + failure + " */\n";
    }

    private boolean simplify(Tree part) throws IOException {
        List<Tree> candidates = new ArrayList<>();
        if (part.simplest() != null && part.expansions().size() > part.simplest().expansions().size()) {
            candidates.add(part.simplest());
        }
        part.expansions().stream().skip(1).filter(inner -> inner.rule().equals(part.rule()))
                .sorted(Comparator.comparing(inner -> -inner.expansions().size())).limit(MOST_HOISTS)
                .forEach(candidates::add);
        for (Tree candidate : candidates) {
            if (adoptIfFailing(program.replacing(part, candidate))) {
                return true;
            }
        }
        return false;
    }

    private boolean adoptIfFailing(Tree candidate) throws IOException {
        List<Case> compiled;
        try {
            compiled = javac.compile(Map.of(seed, candidate));
        } catch (IllegalArgumentException e) {
            return false;  // It has lost a declaration that it needs.
        }
        String found = worker.judge(compiled.get(0)).failure();
        if (found != null) {
            program = candidate;
            failure = found;
        }
        return found != null;
    }
}
