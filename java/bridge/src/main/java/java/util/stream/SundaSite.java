package java.util.stream;

import jdk.internal.misc.Unsafe;

/**
 * Stands for one stream's code: the classes of its source, its stages, its terminal operation and their functions.
 * Sites are compared by identity. They form a trie with a class on each edge, held by that class, so finding a
 * site allocates nothing and a site does not keep a class loader alive.
 */
final class SundaSite extends ClassValue<SundaSite> {
    static final SundaSite ROOT = new SundaSite();

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final FunctionFields FUNCTION_FIELDS = new FunctionFields();
    private static final int DEEPEST_FUNCTION = 4;

    /** What the engine has learnt about this code. */
    volatile Object state;
    /** Why this code cannot become a job, once that is known. */
    volatile String refusal;
    /** Null until this code hands values over under {@code auto}. */
    volatile SundaHandOverCosts handOverCosts;

    private SundaSite() {
    }

    @Override
    protected SundaSite computeValue(Class<?> type) {
        return new SundaSite();
    }

    /** Extends the path with a stage or a terminal operation. */
    SundaSite then(Object operation) {
        return then(operation, DEEPEST_FUNCTION);
    }

    /** Follows captured functions too, as one lambda of {@code parallelSetAll} or of a library serves many callers. */
    private SundaSite then(Object holder, int depth) {
        SundaSite site = get(holder.getClass());
        if (depth > 0) {
            for (long offset : FUNCTION_FIELDS.get(holder.getClass())) {
                Object function = UNSAFE.getReference(holder, offset);
                site = function == null ? site : site.then(function, depth - 1);
            }
        }
        return site;
    }

    /** The offsets of the fields of interface type in a lambda, or in a class of this package. */
    private static final class FunctionFields extends ClassValue<long[]> {
        @Override
        protected long[] computeValue(Class<?> type) {
            boolean followed = type.isHidden() || type.getName().startsWith("java.util.stream.");
            return followed ? SundaFields.of(type).interfaceOffsets() : new long[0];
        }
    }
}
