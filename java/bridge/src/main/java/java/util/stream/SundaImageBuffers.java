package java.util.stream;

/**
 * An image's native memory, where its big tables are too, so that they take nothing from the user's heap. It is apart
 * from the image, so that it can be freed once that has been collected.
 */
final class SundaImageBuffers implements Runnable {
    final SundaImageSlabs arena = new SundaImageSlabs();
    final SundaImageSlabs tables = new SundaImageSlabs();
    /** In use only during a search. */
    final SundaImageSlabs identities = new SundaImageSlabs();

    long capacity() {
        return arena.capacity() + tables.capacity() + identities.capacity();
    }

    /** Frees all of it. */
    @Override
    public void run() {
        arena.free();
        tables.free();
        identities.free();
    }
}
