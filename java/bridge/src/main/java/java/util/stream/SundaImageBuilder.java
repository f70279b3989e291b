package java.util.stream;

import static java.util.stream.SundaImageArena.HANDLE_BYTES;
import static java.util.stream.SundaImageArena.NULL_BYTES;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.SundaEngineProgram.ArrayUse;
import jdk.internal.misc.Unsafe;

/**
 * Builds an image in two passes, each shared among threads: a search for what the kernel can reach, which ends with
 * the parts and their sizes, and then the writing of each part to its place in the arena.
 */
final class SundaImageBuilder implements SundaImageCrew.Pass {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Handles reach 16 GB, and the pool needs some of them. */
    private static final long MOST_BYTES = 12L << 30;
    private static final long MOST_IDLE_BYTES = 32 << 20;
    private static final int MOST_PARTS = 1 << Integer.SIZE - SundaImagePart.INDEX_BITS;
    /** Links that are worth waking other threads for. */
    private static final int LEAST_PARALLEL = 2048;
    /** Seeds are small only while there are too few parts to keep threads busy. */
    private static final int ENOUGH_PARTS = 1024;
    private static final int LARGEST_SEED = 2048;
    private static final int SMALLEST_SLICE = 128;
    private static final int SLICES = 64;
    private static final int HEIRS = 8;

    final SundaImageGraph graph;
    final SundaImageBuffers buffers;
    final SundaImageIdentities identities;
    /** Objects of some class were copied without a look-up, and then it proved to be shared. */
    volatile boolean foundSharing;

    private final SundaImageCrew crew;
    private final SundaImageDirectory<SundaImagePart> parts = new SundaImageDirectory<>();
    private final AtomicInteger lookUps = new AtomicInteger();
    /** Only counted until help is wanted, so only by one thread. */
    private int work;
    private int[] rootNumbers;

    private SundaImageBuilder(SundaImageGraph graph, SundaImageBuffers buffers, SundaImageCrew crew) {
        this.graph = graph;
        this.buffers = buffers;
        this.crew = crew;
        buffers.tables.clear();
        buffers.identities.clear();
        identities = new SundaImageIdentities(parts, buffers.identities, graph.layout.expectedLookUps);
    }

    /** Overwrites whatever image was in the buffers. */
    static SundaImageGraph build(SundaEngineRoots roots, int[] touched, SundaImageTarget target,
            SundaImageBuffers buffers, SundaImageCrew crew) {
        SundaImageBuilder builder;
        do {
            builder = new SundaImageBuilder(new SundaImageGraph(roots, touched, target), buffers, crew);
        } while (!builder.search());
        if (buffers.identities.capacity() > MOST_IDLE_BYTES) {
            buffers.identities.free();
        }
        builder.layOut();
        builder.write();
        return builder.graph;
    }

    /** Makes the elements of an array the seeds of new parts, which start with these flags. */
    void slice(SundaImagePart source, int array, int begin, int end, int flags) {
        addWork(end - begin);
        int size = parts.size() >= ENOUGH_PARTS ? LARGEST_SEED : seedSize((end - begin) / SLICES, SMALLEST_SLICE);
        for (int from = begin; from < end; from += Math.min(size, end - from)) {
            SundaImagePart part = new SundaImagePart(source, array, from, from + Math.min(size, end - from));
            part.flags = flags;
            crew.add(new Search(part));
        }
    }

    /** Makes some objects of a part that is complete the seeds of new parts. */
    void handOn(SundaImagePart source, int begin, int end) {
        int size = seedSize((end - begin + HEIRS - 1) / HEIRS, HEIRS);
        for (int from = begin; from < end; from += size) {
            crew.add(new Search(new SundaImagePart(source, -1, from, Math.min(from + size, end))));
        }
    }

    void noteProgress(int links, int newLookUps) {
        addWork(links);
        lookUps.addAndGet(newLookUps);
    }

    @Override
    public void apply(SundaImagePart part) {
        new SundaImageWriter(graph, part).run();
    }

    private final class Search extends SundaImageCrew.Job {
        private final SundaImagePart part;

        Search(SundaImagePart part) {
            this.part = part;
            part.index = parts.add(part);
            if (part.index >= MOST_PARTS) {
                throw new SundaEngineRefusal("reaches too many objects");
            }
        }

        @Override
        void run() {
            SundaImageSearch search = new SundaImageSearch(SundaImageBuilder.this, part);
            if (part.index == 0) {
                rootNumbers = search.addRoots();
            }
            search.run();
        }
    }

    /** False if it has learnt something that makes the next search's image right, or much smaller. */
    private boolean search() {
        crew.run(new Search(new SundaImagePart(null, -1, 0, 0)));
        graph.layout.expectedLookUps = lookUps.get();
        graph.parts = new SundaImagePart[parts.size()];
        for (int index = 0; index < graph.parts.length; index++) {
            SundaImagePart part = parts.get(index);
            graph.parts[index] = part;
            graph.objectCount += part.count;
            graph.linkCount += part.linkCount;
            graph.flags |= part.flags;
        }
        long copies = graph.objectCount - lookUps.get();
        return graph.uses.suffice() && !(foundSharing && copies > graph.objectCount / 4);
    }

    private void layOut() {
        long top = NULL_BYTES;
        int outsideCount = graph.uses.outsideCount();
        for (SundaImagePart part : graph.parts) {
            part.start = top;
            part.firstOutside = outsideCount;
            top += part.bytes;
            outsideCount += part.outsideCount;
        }
        SundaImageShape[] shapes = graph.layout.shapesById();
        graph.typeTests = (int) (top / HANDLE_BYTES);
        graph.bytes = top + (long) Long.BYTES * shapes.length;
        if (graph.bytes > MOST_BYTES) {
            throw new SundaEngineRefusal("reaches more than 12 GB of objects");
        }
        graph.outside = new SundaImageOutside(outsideCount, graph.target.kept);
        graph.address = buffers.arena.takeOnly(graph.bytes);
        UNSAFE.setMemory(graph.address, NULL_BYTES, (byte) 0);
        for (int id = 0; id < shapes.length; id++) {
            long tests = id == 0 || shapes[id] == null ? 0 : shapes[id].typeTests;
            UNSAFE.putLong(graph.address + top + (long) Long.BYTES * id, tests);
        }
    }

    private void write() {
        SundaImagePart first = graph.parts[0];
        graph.uses.describe(graph.outside, first);
        for (int root = 0; root < rootNumbers.length; root++) {
            graph.rootHandles[root] = graph.handle(rootNumbers[root]);
            graph.partOf(rootNumbers[root]).markShared(SundaImagePart.indexOf(rootNumbers[root]));
        }
        ArrayUse[] uses = graph.roots.program.arrays;
        for (int use = 0; use < uses.length; use++) {
            graph.rootData[uses[use].root] = graph.data(first, use + 1, uses[use].kind);
        }
        crew.forEach(graph.parts, this);
    }

    private void addWork(int links) {
        if (work < LEAST_PARALLEL) {
            work += Math.min(links, LEAST_PARALLEL);
            if (work >= LEAST_PARALLEL) {
                crew.wantHelp();
            }
        }
    }

    private static int seedSize(int wanted, int least) {
        return Math.min(Math.max(wanted, least), LARGEST_SEED);
    }
}
