package java.util.stream;

import static java.util.stream.SundaImageArena.ARRAY_HEADER_BYTES;
import static java.util.stream.SundaImageKind.REFERENCE;

import java.lang.reflect.Array;
import java.util.stream.SundaEngineProgram.Input;
import jdk.internal.vm.annotation.DontInline;

/**
 * Finds the objects of one part. When the part is full, the objects whose references are yet to be followed become the
 * seeds of new parts, as do the slices of a long array of references.
 *
 * <p>Of the objects that a kernel cannot tell from copies, only a random sample is looked up. Once one of a class is
 * met twice, all of that class are. So shared data and cycles cannot multiply.
 */
final class SundaImageSearch extends SundaImageWalk {
    private static final int FULL_OBJECTS = 1 << SundaImagePart.INDEX_BITS - 1;
    private static final int FULL_LINKS = 1 << 15;
    static final int LONGEST_UNSLICED = 1024;
    private static final int LONGEST_SAMPLE_GAP = 63;
    private static final int SPARE_ROOM = 16;
    private static final int BATCH = 32;

    private final SundaImageBuilder builder;
    private final SundaImageSlabs tables;
    /** Random, as a fixed stride could miss the repeats in periodic data for many laps. */
    private int untilSample;
    private int lookUps;
    /** The targets of the latest links, which are yet to be numbered. */
    private final Object[] targets = new Object[BATCH];
    private final int[] hashes = new int[BATCH];
    private int targetCount;
    /** Keeps the compiler from dropping loads that only fetch cache lines. */
    private long fetched;
    private SundaImageShape lastShape;
    private Class<?> lastClass;

    SundaImageSearch(SundaImageBuilder builder, SundaImagePart part) {
        super(builder.graph, part);
        this.builder = builder;
        this.tables = builder.buffers.tables;
        part.open(part.to - part.from + SPARE_ROOM, tables);
    }

    /** Starts the first part. Returns, by root, the numbers of those that the kernel takes as handles. */
    int[] addRoots() {
        part.offer(null, tables);
        acceptObject(graph.layout.shapesById()[0]);
        SundaImageUses uses = graph.uses;
        for (int use = 0; use < uses.count; use++) {
            SundaImageShape shape = shapeOf(uses.array(use));
            if (uses.find(uses.array(use), shape.element) != use) {
                throw new IllegalStateException("the program names one array twice");
            }
            part.offer(uses.array(use), tables);
            acceptArray(shape, uses.access[use], uses.begin[use], uses.end[use], true);
        }
        int[] numbers = new int[graph.roots.objects.length];
        for (Input input : graph.roots.program.inputs) {
            if (input.part == Input.HANDLE) {
                numbers[input.root] = numberOf(graph.roots.objects[input.root]);
            }
        }
        part.rootCount = part.count;
        return numbers;
    }

    void run() {
        int seedEnd = part.to;
        part.to = visitSeed();
        int next = followOwnObjects();
        int holdersEnd = part.followed;
        part.followed = next;
        builder.noteProgress(part.linkCount, lookUps);
        builder.handOn(part.source, part.to, seedEnd);
        builder.handOn(part, next, holdersEnd);
    }

    private int followOwnObjects() {
        int next = 0;
        addLinks();
        while (next < part.followed && goesOn()) {
            next = visitObjects(part, next, part.followed);
            addLinks();
        }
        return next;
    }

    @Override
    boolean goesOn() {
        return part.count < FULL_OBJECTS && part.linkCount < FULL_LINKS;
    }

    @Override
    void visitLink(Object target, long offset) {
        targets[targetCount++] = target;
        if (targetCount == BATCH) {
            addLinks();
        }
    }

    /** Not inlined, so that the JIT compiler does not translate it for each loop of the walk. */
    @DontInline
    private void addLinks() {
        if (targetCount > 1) {
            fetch();
        }
        for (int i = 0; i < targetCount; i++) {
            part.addLink(numberOf(targets[i]), tables);
        }
        targetCount = 0;
    }

    /** Each object misses the cache, and so does its slot in a large table. In short loops, those misses overlap. */
    private void fetch() {
        fetched += SundaImageValues.touch(targets, 0, targetCount);
        int hashCount = 0;
        for (int i = 0; i < targetCount; i++) {
            if (targets[i] != null && shapeOf(targets[i]).isAlwaysLookedUp()) {
                hashes[hashCount++] = SundaImageIdentities.hash(targets[i]);
            }
        }
        fetched += builder.identities.touch(hashes, hashCount);
    }

    private int numberOf(Object object) {
        if (object == null) {
            return 0;
        }
        SundaImageShape shape = shapeOf(object);
        int use = shape.isArray() ? graph.uses.find(object, shape.element) : -1;
        if (use >= 0) {
            graph.uses.markReached(use);
            return use + 1;
        }
        int length = shape.isArray() ? Array.getLength(object) : 0;
        int offered = part.offer(object, tables);
        boolean mayBeCopied = graph.mayCopy(shape, length);
        int number = mayBeCopied && !shape.isShared && untilSample-- > 0 ? offered : lookUp(object, offered);
        if (number != offered) {
            if (mayBeCopied && !shape.isShared) {
                shape.isShared = true;
                builder.foundSharing = true;
            }
        } else if (shape.isArray()) {
            acceptReachedArray(shape, length);
        } else {
            acceptObject(shape);
        }
        return number;
    }

    private int lookUp(Object object, int offered) {
        int hash = SundaImageIdentities.hash(object);
        untilSample = untilSample < 0 ? hash >>> Short.SIZE & LONGEST_SAMPLE_GAP : untilSample;
        int number = builder.identities.intern(object, hash, offered);
        lookUps += number == offered ? 1 : 0;
        return number;
    }

    private SundaImageShape shapeOf(Object object) {
        if (object.getClass() != lastClass) {
            lastShape = graph.layout.shapeOf(object.getClass());
            lastClass = object.getClass();
        }
        return lastShape;
    }

    private void acceptObject(SundaImageShape shape) {
        part.accept(shape.id, shape.bytes, shape.flags);
    }

    private void acceptReachedArray(SundaImageShape shape, int length) {
        int kind = shape.element;
        int access = graph.layout.elementAccess[kind];
        part.arrayKinds |= 1 << kind;
        if (access != 0 && !SundaImageUses.isInArena(kind, access) && !graph.isSmall(kind, length)) {
            part.outsideCount++;
            part.accept(shape.id, ARRAY_HEADER_BYTES, SundaImagePart.OUTSIDE);
        } else {
            acceptArray(shape, access, 0, access == 0 ? 0 : length, length > LONGEST_UNSLICED);
        }
    }

    /** Makes room for a header and the elements in [begin, end). Only references are ever sliced. */
    private void acceptArray(SundaImageShape shape, int access, int begin, int end, boolean isSliced) {
        long bytes = (long) SundaImageKind.size(shape.element) * (end - begin);
        int flags = SundaImageAccess.isAtomic(access) ? SundaImagePart.ATOMIC : 0;
        int written = SundaImageAccess.isPlainlyWritten(access) ? SundaImagePart.WRITTEN : 0;
        boolean hasSlices = isSliced && shape.element == REFERENCE;
        if (!hasSlices) {
            flags |= written | (shape.element == REFERENCE ? SundaImagePart.LINKS : SundaImagePart.VALUES);
        }
        part.accept(shape.id, SundaImageArena.arrayBytes(bytes), bytes == 0 ? 0 : flags);
        if (hasSlices) {
            builder.slice(part, part.count - 1, begin, end, written);
        }
    }
}
