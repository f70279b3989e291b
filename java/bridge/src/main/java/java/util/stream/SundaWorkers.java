package java.util.stream;

/** Lends threads of the caller's pool to native code. The other half is native/jvm/pool_workers.cpp. */
final class SundaWorkers extends SundaTeam {
    private final long crew;

    private SundaWorkers(long crew) {
        this.crew = crew;
    }

    static void recruit(long crew, int helpers) {
        new SundaWorkers(crew).recruit(helpers);
    }

    @Override
    void help() {
        serve(crew);
    }

    @Override
    void doWithout(int helpers) {
        cancel(crew, helpers);
    }

    private static native void serve(long crew);

    private static native void cancel(long crew, int helpers);
}
