package java.util.stream;

/** An image's native memory. It is apart from the image, so that it can be freed once that has been collected. */
final class SundaImageBuffers implements Runnable {
    final SundaImageMemory arena = new SundaImageMemory();
    final SundaImageMemory handles = new SundaImageMemory();
    final SundaImageMemory table = new SundaImageMemory();
    final SundaImageMemory oldTable = new SundaImageMemory();
    final SundaImageMemory links = new SundaImageMemory();

    /** Frees all of it. */
    @Override
    public void run() {
        arena.free();
        handles.free();
        table.free();
        oldTable.free();
        links.free();
    }
}
