package java.util.stream;

/** The values of a program's roots for one round. */
final class SundaEngineRoots {
    final SundaEngineProgram program;
    /** Null for a primitive. */
    final Object[] objects;
    /** A primitive's bits, an array's length, or else 0. */
    final long[] values;

    SundaEngineRoots(SundaEngineProgram program) {
        this.program = program;
        objects = new Object[program.roots.length];
        values = new long[program.roots.length];
    }
}
