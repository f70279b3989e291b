package java.util.stream;

/** Runs a stream on the required device, or its scope's, however small it is, and waits for the compiler. */
final class SundaEngineFixedRoute implements SundaEngineRoute {
    private final SundaEngineSite site;
    private final SundaStatistics statistics;
    private final SundaScope scope = SundaScope.active();

    SundaEngineFixedRoute(SundaEngineSite site, SundaStatistics statistics) {
        this.site = site;
        this.statistics = statistics;
    }

    @Override
    public void run(SundaJob job, long begin, long end) {
        SundaEngineCall call = new SundaEngineCall(site, job, begin, end, statistics);
        SundaEngineDevice device;
        try {
            device = scope != null ? scope.device : SundaEngineDevice.required();
        } catch (SundaEngineRefusal e) {
            call.runOnJvm(begin, end, e.getMessage());
            return;
        }
        new SundaEngineRounds(call, device, true).finish(begin, end);
    }

    @Override
    public void finish() {
        // There is no choice that the cost could inform.
    }
}
