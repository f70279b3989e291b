package java.util.stream;

import java.util.ArrayList;
import java.util.List;

/** The Java half of a compiled program: what is needed to read its roots and to build its heap image. */
final class SundaEngineProgram {
    final SundaEngineHandle handle;
    final SundaEngineRoot[] roots;
    final Input[] inputs;
    final ArrayUse[] arrays;
    final SundaImageLayout layout;
    /** False if the kernel reaches nothing but primitives and arrays of them that are roots. */
    final boolean needsArena;
    /** It updates arrays atomically, or its commit can fail. Either way it must work from Java's own arrays. */
    final boolean hasAtomics;
    /** The JVM merges its partials with code of the user's that may do more than arithmetic. */
    final boolean isOrdered;
    final Atomics atomics;
    final SundaEnginePace pace;

    /** How many the last image had, or else a guess. Whether a kernel can work in place depends on it. */
    volatile int outsideArrays;

    /** As {@code Atomics} in native/program/program.h has them. */
    record Atomics(boolean areRead, boolean hasDeltas, boolean commitTogether, boolean releasePlainWrites) {
    }

    /** One word of a launch: a part of a root. The parts are numbered as in {@code Input::Part}. */
    static final class Input {
        static final int VALUE = 0;
        static final int HANDLE = 1;
        static final int DATA = 2;

        final int root;
        final int part;

        Input(int root, int part) {
            this.root = root;
            this.part = part;
        }
    }

    /** An array whose elements the kernel reaches through a root. */
    static final class ArrayUse {
        final int root;
        final int kind;
        final int access;
        /** Some image has had a handle to it, so that the layout's access to such arrays applies too. */
        volatile boolean shared;

        ArrayUse(int root, int kind, int access) {
            this.root = root;
            this.kind = kind;
            this.access = access;
        }
    }

    /** Native code fills this in. */
    static final class Description {
        final List<SundaEngineRoot> roots = new ArrayList<>();
        final List<Input> inputs = new ArrayList<>();
        final List<ArrayUse> arrays = new ArrayList<>();
        final List<Class<?>> classes = new ArrayList<>();
        final int[] elementAccess = new int[SundaImageKind.COUNT];
        boolean needsArena;
        boolean needsProbe;
        boolean hasAtomics;
        boolean meetsThreads;
        boolean isOrdered;
        boolean publishes;
        boolean readsAtomics;
        boolean hasDeltas;
        boolean commitsAtomicsTogether;
        boolean releasesPlainWrites;

        void addRoot(int kind, int parent, Object base, long offset, Class<?> type, int sameAs) {
            roots.add(new SundaEngineRoot(kind, parent, base, offset, type, sameAs));
        }

        void addInput(int root, int part) {
            inputs.add(new Input(root, part));
        }

        void addArray(int root, int kind, int access) {
            arrays.add(new ArrayUse(root, kind, access));
        }

        void addClass(Class<?> type) {
            classes.add(type);
        }

        void setElementAccess(int kind, int access) {
            elementAccess[kind] = access;
        }
    }

    /** Translates the job's code. Throws {@link SundaEngineRefusal}. */
    SundaEngineProgram(SundaEngineHandle profile, SundaJob job) {
        handle = new SundaEngineHandle(translate(profile, job, job.isOrdered()));
        Description description = new Description();
        describe(handle, description);
        roots = description.roots.toArray(new SundaEngineRoot[0]);
        inputs = description.inputs.toArray(new Input[0]);
        arrays = description.arrays.toArray(new ArrayUse[0]);
        needsArena = description.needsArena;
        pace = new SundaEnginePace(description.needsProbe, description.meetsThreads);
        hasAtomics = description.hasAtomics;
        atomics = new Atomics(description.readsAtomics, description.hasDeltas, description.commitsAtomicsTogether,
                description.releasesPlainWrites);
        isOrdered = description.isOrdered;
        outsideArrays = arrays.length;
        for (int kind = 0; kind < SundaImageKind.REFERENCE; kind++) {
            outsideArrays += description.elementAccess[kind] != 0 ? 1 : 0;
        }
        layout = new SundaImageLayout(handle, description.elementAccess, description.publishes, description.classes);
    }

    /** Reads the job's roots. Returns null if one fails its check, so that this program does not apply. */
    SundaEngineRoots bind(SundaJob job) {
        SundaEngineRoots bound = new SundaEngineRoots(this);
        for (int i = 0; i < roots.length; i++) {
            if (!roots[i].bind(job, bound, i)) {
                return null;
            }
        }
        return bound;
    }

    /** False once a class that it awaits is initialised, its site has learnt more, or code has been redefined. */
    boolean isCurrent() {
        return isCurrent(handle);
    }

    private static native long translate(SundaEngineHandle profile, SundaJob job, boolean ordered);

    private static native void describe(SundaEngineHandle program, Description description);

    private static native boolean isCurrent(SundaEngineHandle program);
}
