package java.util.stream;

/** Runs the jobs of one stream, on one thread. A search or a filter makes several, for adjacent windows. */
interface SundaEngineRoute {
    /** Finishes the items in [begin, end), on the JVM if need be, or throws what the stream should throw. */
    void run(SundaJob job, long begin, long end);

    /** The stream has its result, so that its whole cost is known. */
    void finish();
}
