package java.util.stream;

/** Where an image is going, which decides how long an array may be and still lie in the arena. */
final class SundaImageTarget {
    /** Copying and comparing a larger array costs more than pinning it, or moving it on its own. */
    static final int SMALL_BYTES = 512;
    /** One that is only read needs no comparing. */
    static final int SMALL_READ_BYTES = 2048;
    /** A GPU needs a copy in any case, and each array outside the arena takes time to plan for. */
    static final int SMALL_GPU_READ_BYTES = 8192;

    final boolean isGpu;
    /** The arrays that are on the device already, or null. */
    final SundaScopeArrays kept;

    SundaImageTarget(boolean isGpu, SundaScopeArrays kept) {
        this.isGpu = isGpu;
        this.kept = kept;
    }
}
