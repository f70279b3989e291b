package java.util.stream;

/** A set of the things that a kernel may do to a field, or to an array's elements. */
final class SundaImageAccess {
    static final int READ = 1;
    static final int WRITTEN = 2;
    static final int ATOMIC = 4;

    private SundaImageAccess() {
    }

    /** Whether the kernel can see what the location held before. */
    static boolean isSeen(int access) {
        return (access & (READ | ATOMIC)) != 0;
    }

    static boolean isAtomic(int access) {
        return (access & ATOMIC) != 0;
    }

    static boolean isPlainlyWritten(int access) {
        return (access & (WRITTEN | ATOMIC)) == WRITTEN;
    }
}
