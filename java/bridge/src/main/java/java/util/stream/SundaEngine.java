package java.util.stream;

/** Runs jobs. It has no device yet, so every item runs on the JVM. */
final class SundaEngine {
    private static final SundaEngineSite EVERY_SITE = new SundaEngineSite();

    private SundaEngine() {
    }

    static void start() {
    }

    static String[] devices() {
        return new String[0];
    }

    static SundaEngineSite site(SundaSite key) {
        return EVERY_SITE;
    }

    static void run(SundaJob job, long begin, long end, SundaStatistics statistics) {
        statistics.addJvmItems(end - begin, EVERY_SITE.reason());
        job.runOnJvm(begin, end);
    }
}
