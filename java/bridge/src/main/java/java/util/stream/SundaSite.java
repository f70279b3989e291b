package java.util.stream;

import jdk.internal.misc.Unsafe;

/**
 * Stands for one stream's code: the classes of its source, its stages, its terminal operation and their functions.
 * Sites are compared by identity. They form a trie with a class on each edge, held by that class, so finding a
 * site allocates nothing and a site does not keep a class loader alive.
 */
final class SundaSite extends ClassValue<SundaSite> {
    static final SundaSite ROOT = new SundaSite(new long[0]);

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int DEEPEST_FUNCTION = 4;

    /** What the engine has learnt about this code. */
    volatile Object state;
    /** Why this code cannot become a job, once that is known. */
    volatile String refusal;
    /** Null until this code hands values over under {@code auto}. */
    volatile SundaHandOverCosts handOverCosts;

    /** Where the class on the last edge keeps functions: its fields of interface type. */
    private final long[] functionOffsets;
    private SundaHandOverWindow handOverWindow;

    private SundaSite(long[] functionOffsets) {
        this.functionOffsets = functionOffsets;
    }

    @Override
    protected SundaSite computeValue(Class<?> type) {
        boolean isFollowed = type.isHidden() || type.getName().startsWith("java.util.stream.");
        return new SundaSite(isFollowed ? SundaFields.of(type).interfaceOffsets() : ROOT.functionOffsets);
    }

    synchronized SundaHandOverWindow handOverWindow() {
        if (handOverWindow == null) {
            handOverWindow = new SundaHandOverWindow();
        }
        return handOverWindow;
    }

    /** Extends the path with a stage or a terminal operation. */
    SundaSite then(Object operation) {
        return then(operation, DEEPEST_FUNCTION);
    }

    /** Follows captured functions too, as one lambda of {@code parallelSetAll} or of a library serves many callers. */
    private SundaSite then(Object holder, int depth) {
        SundaSite site = get(holder.getClass());
        if (depth > 0) {
            for (long offset : site.functionOffsets) {
                Object function = UNSAFE.getReference(holder, offset);
                site = function == null ? site : site.then(function, depth - 1);
            }
        }
        return site;
    }
}
