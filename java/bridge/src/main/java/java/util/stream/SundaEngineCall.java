package java.util.stream;

/** One request to the engine: the items in [begin, end) of a job. */
final class SundaEngineCall {
    final SundaEngineSite site;
    final SundaJob job;
    final long begin;
    final long end;
    final SundaStatistics statistics;

    SundaEngineCall(SundaEngineSite site, SundaJob job, long begin, long end, SundaStatistics statistics) {
        this.site = site;
        this.job = job;
        this.begin = begin;
        this.end = end;
        this.statistics = statistics;
    }

    long size() {
        return end - begin;
    }

    /** Runs some of the items on the JVM, and tells the report why. */
    void runOnJvm(long from, long to, String reason) {
        if (from < to) {
            SundaScope.standAside();
            statistics.addJvmItems(to - from, reason);
            job.runOnJvm(from, to);
        }
    }
}
