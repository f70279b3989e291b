package java.util.stream;

import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.SundaEngineProgram.ArrayUse;
import java.util.stream.SundaEngineProgram.Input;
import jdk.internal.ref.CleanerFactory;

/**
 * The objects that one round can reach, as its kernel sees them. One thread builds and commits an image; after that,
 * any may resolve handles. Its buffers serve round after round, as fresh pages cost more than filling them.
 */
final class SundaImage implements SundaWords.Handles {
    private static final AtomicReference<SoftReference<SundaImage>> SPARE = new AtomicReference<>();

    final SundaImageOutside outside = new SundaImageOutside();

    private final SoftReference<SundaImage> self = new SoftReference<>(this);
    private final Buffers buffers = new Buffers();
    private final SundaImageObjects objects = new SundaImageObjects(buffers.handles, buffers.table, buffers.oldTable);
    private boolean hasCleaner;

    /** Null if the program needs no arena. */
    private SundaImageBuilder built;
    private SundaImageResult result;
    private boolean validated;

    /** Apart from the image, so that they can be freed once it has been collected. */
    private static final class Buffers implements Runnable {
        final SundaImageMemory arena = new SundaImageMemory();
        final SundaImageMemory handles = new SundaImageMemory();
        final SundaImageMemory table = new SundaImageMemory();
        final SundaImageMemory oldTable = new SundaImageMemory();

        @Override
        public void run() {
            arena.free();
            handles.free();
            table.free();
            oldTable.free();
        }
    }

    private SundaImage() {
    }

    /** Returns an empty image, which the caller must {@link #release}. */
    static SundaImage lease() {
        SoftReference<SundaImage> spare = SPARE.getAndSet(null);
        SundaImage image = spare == null ? null : spare.get();
        return image != null ? image : new SundaImage();
    }

    void release() {
        outside.clear();
        objects.clear();
        built = null;
        result = null;
        validated = false;
        SoftReference<SundaImage> displaced = SPARE.getAndSet(self);
        SundaImage other = displaced == null ? null : displaced.get();
        if (other != null) {
            other.buffers.run();
        }
    }

    /** @param touched the first element and the end of those touched, for each of the program's arrays */
    void build(SundaEngineRoots roots, int[] touched) {
        ArrayUse[] uses = roots.program.arrays;
        if (!roots.program.needsArena) {
            for (int i = 0; i < uses.length; i++) {
                outside.add(roots.objects[uses[i].root], uses[i].kind, (int) roots.values[uses[i].root], i, 0);
            }
            return;
        }
        if (!hasCleaner) {
            CleanerFactory.cleaner().register(this, buffers);
            hasCleaner = true;
        }
        do {
            outside.clear();
            built = new SundaImageBuilder(roots, touched, buffers.arena, objects, outside);
        } while (!built.build());
    }

    long address() {
        return built == null ? 0 : buffers.arena.address;
    }

    long size() {
        return built == null ? 0 : built.size();
    }

    int typeTests() {
        return built == null ? 0 : built.typeTests;
    }

    /** The words that follow the launch. Native code fills in those that depend on the device. */
    long[] inputs(SundaEngineRoots roots) {
        Input[] inputs = roots.program.inputs;
        long[] words = new long[inputs.length];
        for (int i = 0; i < inputs.length; i++) {
            int root = inputs[i].root;
            words[i] = switch (inputs[i].part) {
                case Input.VALUE -> roots.values[root];
                case Input.HANDLE -> built.rootHandles[root];
                case Input.DATA -> built == null ? 0 : built.rootData[root];
                default -> 0;
            };
        }
        return words;
    }

    /** See {@link SundaImageAtomics#validate}. */
    boolean validate(long arena) {
        result = new SundaImageResult(built, arena);
        validated = new SundaImageAtomics(built, result).validate();
        return validated;
    }

    /**
     * Writes what the kernel changed in the arena to the Java heap.
     *
     * @param arena the one that the kernel left, which must outlive this lease; 0 if it is the one sent
     */
    void commit(long arena) {
        if (built == null) {
            return;
        }
        if (!validated) {
            result = new SundaImageResult(built, arena != 0 ? arena : address());
        }
        if (arena != 0) {
            new SundaImageCommit(built, result).run();
            new SundaImageAtomics(built, result).commit(validated);
        }
    }

    @Override
    public Object resolve(long handle) {
        return handle == 0 ? null : result.objectAtSynchronized((int) handle);
    }
}
