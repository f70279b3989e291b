package java.util.stream;

import java.lang.reflect.Array;

/**
 * Brings an image of an earlier round up to date, in one pass that needs no look-ups. Its objects must be linked as
 * they were, except that one which is as good as a copy may have given way to another of its class and size.
 */
final class SundaImageRefresh implements SundaImageCrew.Pass {
    /** Links, or words of the arena, that are worth waking other threads for. */
    private static final long LEAST_PARALLEL = 1 << 15;

    private final SundaImageGraph graph;
    /** A bit for each kind of element among the program's arrays that were not there last time. */
    private int newKinds;
    private volatile boolean hasFailed;

    SundaImageRefresh(SundaImageGraph graph) {
        this.graph = graph;
    }

    /** False if the image must be built anew, and is fit for nothing else. */
    boolean run(SundaEngineRoots roots, int[] touched, SundaImageTarget target, SundaImageCrew crew) {
        if (!graph.hasRoots(roots) || !graph.suits(target) || !graph.uses.cover(touched)) {
            return false;
        }
        newKinds = graph.uses.replace(roots, graph.outside, graph.parts[0]);
        graph.roots = roots;
        long words = graph.has(SundaImagePart.VALUES) ? graph.bytes / Long.BYTES : 0;
        if (graph.linkCount + words >= LEAST_PARALLEL) {
            crew.wantHelp();
        }
        crew.forEach(graph.parts, this);
        return !hasFailed;
    }

    @Override
    public void apply(SundaImagePart part) {
        if (hasFailed) {
            return;
        }
        Check check = new Check(graph, part);
        if (!check.run() || (part.arrayKinds & newKinds) != 0 && holdsUse(part)) {
            hasFailed = true;
        } else if (!part.isFrozen || check.hasThawed) {
            new SundaImageValues(graph, part).copy(check.hasThawed);
        }
    }

    /** Whether one of the program's arrays is also in this part, as something else. */
    private boolean holdsUse(SundaImagePart part) {
        Object[] objects = part.objects;
        for (int use = 0; use < graph.uses.count; use++) {
            Object array = graph.uses.array(use);
            for (int i = part.index == 0 ? graph.uses.count + 1 : 0; i < part.count; i++) {
                if (objects[i] == array) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Compares one part's links with the Java heap, and repairs what it can. */
    private static final class Check extends SundaImageWalk {
        /** It has replaced a frozen object, so none of the part's can be passed over. */
        boolean hasThawed;

        private int nextLink;
        private boolean holds = true;

        Check(SundaImageGraph graph, SundaImagePart part) {
            super(graph, part);
        }

        boolean run() {
            if (part.linkCount != 0) {
                visitSeed();
                visitObjects(part, 0, part.isFrozen && !hasThawed ? 0 : part.followed);
            }
            return holds;
        }

        @Override
        boolean enters(SundaImagePart holders, int holder) {
            if (hasThawed || !holders.has(holder, SundaImagePart.FROZEN)) {
                return true;
            }
            nextLink += graph.shape(holders, holder).references.length;
            return false;
        }

        @Override
        boolean goesOn() {
            return holds;
        }

        @Override
        void visitLink(Object target, long offset) {
            int number = part.link(nextLink++);
            SundaImagePart home = graph.partOf(number);
            int object = SundaImagePart.indexOf(number);
            if (home.objects[object] != target) {
                if (number != 0 && home == part && mayReplace(object, target)) {
                    home.objects[object] = target;
                    hasThawed |= part.has(object, SundaImagePart.FROZEN);
                } else {
                    holds = false;
                }
            }
        }

        /** Only this link may lead to the object, and this walk must be the one that goes on to its references. */
        private boolean mayReplace(int object, Object target) {
            Object old = part.objects[object];
            if (target == null || target.getClass() != old.getClass() || part.isShared(object)
                    || object >= part.followed && part.has(object, SundaImagePart.LINKS)) {
                return false;
            }
            SundaImageShape shape = graph.shape(part, object);
            if (!shape.isArray()) {
                return shape.mayBeCopied;
            }
            int length = Array.getLength(old);
            boolean isSliced = old instanceof Object[] && length > SundaImageSearch.LONGEST_UNSLICED;
            return !isSliced && graph.mayCopy(shape, length) && Array.getLength(target) == length
                    && graph.uses.find(target, shape.element) < 0;
        }
    }
}
