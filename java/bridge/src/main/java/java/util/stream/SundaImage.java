package java.util.stream;

import java.lang.ref.WeakReference;
import java.util.stream.SundaEngineProgram.ArrayUse;
import java.util.stream.SundaEngineProgram.Input;
import jdk.internal.ref.CleanerFactory;

/**
 * The objects that one round can reach, as its kernel sees them. The round's thread has it built and committed; after
 * that, any may resolve handles. Its buffers serve round after round, as fresh pages cost more than filling them.
 */
final class SundaImage implements SundaWords.Handles {
    SundaImageOutside outside;
    /** The round had no image to refresh. */
    boolean isNew;

    /** Null until a round needs an arena. */
    private SundaImageBuffers buffers;
    /** Null if the program needs no arena, and between rounds. */
    private SundaImageGraph built;
    /** Between rounds. It is weak, so that it keeps none of the user's objects alive. */
    private WeakReference<SundaImageGraph> retired;
    private SundaImageResult result;
    /** Null until the round validates or commits. */
    private SundaImageAtomics atomics;

    /** Ends a round's use of the image, and returns whether it has anything that another could use. */
    boolean retire() {
        if (built != null) {
            retired = new WeakReference<>(built);
            SundaImageKeeper.keep(built);
        }
        outside = null;
        isNew = false;
        built = null;
        result = null;
        atomics = null;
        return buffers != null;
    }

    /** Like the next three, for an image that is retired. */
    boolean hasRoots(SundaEngineRoots roots) {
        SundaImageGraph last = lastBuilt();
        return last != null && last.hasRoots(roots);
    }

    boolean isBlank() {
        return lastBuilt() == null;
    }

    long capacity() {
        return buffers.capacity();
    }

    void free() {
        SundaImageKeeper.drop(lastBuilt());
        buffers.run();
    }

    /** @param touched the first element and the end of those touched, for each of the program's arrays */
    void build(SundaEngineRoots roots, int[] touched, SundaImageTarget target) {
        ArrayUse[] uses = roots.program.arrays;
        if (!roots.program.needsArena) {
            outside = new SundaImageOutside(uses.length, target.kept);
            for (int i = 0; i < uses.length; i++) {
                outside.set(i, roots.objects[uses[i].root], uses[i].kind, i, 0);
            }
            return;
        }
        if (buffers == null) {
            buffers = new SundaImageBuffers();
            CleanerFactory.cleaner().register(this, buffers);
        }
        SundaImageGraph image = lastBuilt();
        retired = null;
        SundaImageKeeper.drop(image);
        try (SundaImageCrew crew = new SundaImageCrew()) {
            if (image == null || !new SundaImageRefresh(image).run(roots, touched, target, crew)) {
                image = null;  // Its objects may be garbage, and the next image needs room.
                image = SundaImageBuilder.build(roots, touched, target, buffers, crew);
                isNew = true;
            }
        }
        built = image;
        outside = image.outside;
    }

    /**
     * Reads the objects again, and returns whether they are as they were. If so, the image shows them all as they
     * were at one instant. If not, it must be built again.
     */
    boolean isSteady(int[] touched, SundaImageTarget target) {
        long before = digest(built.address, built.bytes);
        try (SundaImageCrew crew = new SundaImageCrew()) {
            if (new SundaImageRefresh(built).run(built.roots, touched, target, crew)
                    && digest(built.address, built.bytes) == before) {
                return true;
            }
        }
        built = null;
        return false;
    }

    private SundaImageGraph lastBuilt() {
        return retired == null ? null : retired.get();
    }

    long address() {
        return built == null ? 0 : built.address;
    }

    long size() {
        return built == null ? 0 : built.bytes;
    }

    /** Whether the kernel can write to anything in the arena. */
    boolean isWritable() {
        return built != null && built.has(SundaImagePart.WRITTEN | SundaImagePart.ATOMIC);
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
    boolean validate(long arena, long arrayWrites) {
        receive(arena);
        return atomics.validate(arrayWrites);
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
        if (atomics == null) {
            receive(arena != 0 ? arena : address());
        }
        if (arena != 0) {
            if (!atomics.hasCommittedPlainWrites()) {
                new SundaImageCommit(built, result).run();
            }
            atomics.commit();
        }
    }

    private void receive(long arena) {
        result = new SundaImageResult(built, arena);
        atomics = new SundaImageAtomics(built, result, built.roots.program.atomics);
    }

    @Override
    public Object resolve(long handle) {
        return handle == 0 ? null : result.objectAtSynchronized((int) handle);
    }

    private static native long digest(long address, long bytes);
}
