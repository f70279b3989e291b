package java.util.stream;

import java.util.Arrays;

/** The objects that have been built from one round's pool, by number. Each thread fills chunks of its own. */
final class SundaImageSurvivors {
    static final int CHUNK_SIZE = 1 << 10;

    private volatile Object[][] chunks = new Object[1][];
    private int chunkCount;

    /** Returns the first number of a new chunk. */
    synchronized int reserve() {
        Object[][] all = chunkCount < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunkCount);
        all[chunkCount] = new Object[CHUNK_SIZE];
        chunks = all;
        return chunkCount++ * CHUNK_SIZE;
    }

    Object get(int number) {
        return chunks[number / CHUNK_SIZE][number % CHUNK_SIZE];
    }

    void set(int number, Object object) {
        chunks[number / CHUNK_SIZE][number % CHUNK_SIZE] = object;
    }
}
