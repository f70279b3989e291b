package java.util.stream;

import java.util.Arrays;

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

    /** @param other of the same program, or null */
    boolean areSameAs(SundaEngineRoots other) {
        for (int i = 0; other != null && i < objects.length; i++) {
            if (objects[i] != other.objects[i]) {
                return false;
            }
        }
        return other != null && Arrays.equals(values, other.values);
    }
}
