package fuzz;

import fuzz.world.World;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * Runs a program as a parallel stream and as a sequential one, which Sunda leaves to the JDK, and compares the result,
 * the exception and the heap. No two items of a program touch the same place, except by atomics that commute.
 */
final class Comparison {
    /** The later ones meet the first one's kernel with other sizes, values and aliasing. */
    private static final int WORLDS = 2;
    private static final int QUIESCENCE_SECONDS = 30;

    private final Class<?> reference;
    private final Class<?> subject;
    private final long seed;

    private Comparison(Class<?> reference, Class<?> subject, long seed) {
        this.reference = reference;
        this.subject = subject;
        this.seed = seed;
    }

    /** Describes the first difference, or gives null. */
    static String difference(Case program) throws ReflectiveOperationException {
        Class<?> reference = program.load();
        Class<?> subject = program.load();
        for (int k = 0; k < WORLDS; k++) {
            String difference = new Comparison(reference, subject, program.seed() * WORLDS + k).compare();
            if (difference != null) {
                return "in world " + k + ", " + difference;
            }
        }
        return null;
    }

    private String compare() throws ReflectiveOperationException {
        World expected = create(reference);
        World actual = create(subject);
        Object wanted = run(expected, false, expected.first, expected.last);
        Object got = run(actual, true, actual.first, actual.last);
        if (wanted instanceof Throwable || expected.stopsEarly) {
            return compareUnfinished(wanted, got, actual);
        }
        if (got instanceof Throwable thrown) {
            return "it threw " + World.describe(thrown);
        }
        return compare(snapshot(expected).add("shared", expected.shared).add("result", wanted),
                snapshot(actual).add("shared", actual.shared).add("result", got), null);
    }

    /** Any item's exception may be the one that escapes, and any item may not have run. */
    private String compareUnfinished(Object wanted, Object got, World actual) throws ReflectiveOperationException {
        ForkJoinPool.commonPool().awaitQuiescence(QUIESCENCE_SECONDS, TimeUnit.SECONDS);
        World complete = create(reference);
        Set<String> exceptions = new HashSet<>();
        for (int item = complete.first; item < complete.last; item++) {
            if (run(complete, false, item, item + 1) instanceof Throwable thrown) {
                exceptions.add(World.describe(thrown));
            }
        }
        if (got instanceof Throwable thrown) {
            if (!exceptions.contains(World.describe(thrown))) {
                return "it threw " + World.describe(thrown) + " and not one of " + exceptions;
            }
        } else if (!(wanted instanceof Throwable) && !wanted.equals(got)) {
            return "the result is " + got + " and not " + wanted;
        } else if (wanted instanceof Throwable thrown && !actual.stopsEarly) {
            return "it did not throw " + World.describe(thrown);
        }
        return compare(snapshot(complete), snapshot(actual), snapshot(create(reference)));
    }

    /** @param untouched what a place may hold instead, or null */
    private static String compare(Snapshot expected, Snapshot actual, Snapshot untouched) {
        for (Map.Entry<String, Object> place : actual.values.entrySet()) {
            Object wanted = expected.values.get(place.getKey());
            Object before = untouched == null ? null : untouched.values.get(place.getKey());
            if (!Objects.equals(place.getValue(), wanted) && !Objects.equals(place.getValue(), before)) {
                return place.getKey() + " is " + place.getValue() + " and not " + wanted;
            }
        }
        return null;
    }

    private static Snapshot snapshot(World world) throws IllegalAccessException {
        return new Snapshot().add("world", world).add("gridHashes", world.gridHashes());
    }

    private World create(Class<?> program) throws ReflectiveOperationException {
        World world = (World) program.getConstructor().newInstance();
        world.fill(seed);
        return world;
    }

    /** Gives the result or the exception. */
    private static Object run(World world, boolean isParallel, int from, int to) {
        world.isParallel = isParallel;
        try {
            return world.run(from, to);
        } catch (RuntimeException e) {
            // ForkJoin wraps what another thread threw in an exception of the same class.
            Throwable thrown = e;
            while (thrown.getCause() != null && thrown.getCause().getClass() == e.getClass()) {
                thrown = thrown.getCause();
            }
            return thrown;
        }
    }
}
