package java.util.stream;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** One terminal operation's statistics for its readers. Only the thread that called the operation may use it. */
final class SundaRecord implements Supplier<Map<String, Object>> {
    private static final String NANOS = "_ns";
    private static final double NANOS_PER_MILLI = 1e6;

    private final SundaStatistics statistics;
    private String site;

    SundaRecord(SundaStatistics statistics) {
        this.statistics = statistics;
    }

    /** Begins with a file and a line: the site's, unless the cause has its own. Null if there is no reason. */
    String reason() {
        String reason = statistics.reason();
        return reason == null || startsWithLine(reason) ? reason : site() + " " + reason;
    }

    String summary() {
        String where = site() + " ran " + statistics.items + " items on " + statistics.device;
        if (statistics.reason() == null) {
            return where;
        }
        return where + (statistics.isOffloaded() ? ", " + statistics.jvmItems() + " on the JVM: " : ": ") + reason();
    }

    /** The counters, the site, the device and the reason, by name. */
    @Override
    public Map<String, Object> get() {
        Map<String, Object> fields = new HashMap<>(statistics.counters());
        fields.put("site", site());
        fields.put("device", statistics.device);
        fields.put("reason", reason());
        return fields;
    }

    String json() {
        StringBuilder json = new StringBuilder("{\"site\":").append(quote(site()));
        json.append(",\"device\":").append(quote(statistics.device));
        if (statistics.reason() != null) {
            json.append(",\"reason\":").append(quote(reason()));
        }
        for (Map.Entry<String, Long> counter : statistics.counters().entrySet()) {
            String name = counter.getKey();
            if (name.endsWith(NANOS)) {
                json.append(",\"").append(name, 0, name.length() - NANOS.length()).append("_ms\":");
                json.append(counter.getValue() / NANOS_PER_MILLI);
            } else {
                json.append(",\"").append(name).append("\":").append(counter.getValue());
            }
        }
        json.append(",\"exits\":[");
        String separator = "";
        for (Map.Entry<SundaStatistics.Exit, Long> exit : statistics.deoptimizations().entrySet()) {
            json.append(separator).append("{\"reason\":").append(quote(exit.getKey().kind()));
            json.append(",\"line\":").append(quote(exit.getKey().line()));
            json.append(",\"count\":").append(exit.getValue()).append('}');
            separator = ",";
        }
        return json.append("]}").toString();
    }

    private String site() {
        if (site == null) {
            site = callSite();
        }
        return site;
    }

    /** The first frame that is neither the JDK's nor the agent's. */
    private static String callSite() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (!"java.base".equals(frame.getModuleName()) && !frame.getClassName().startsWith("sunda.FlightEvents")) {
                String file = frame.getFileName() != null ? frame.getFileName() : frame.getClassName();
                return file + ":" + Math.max(0, frame.getLineNumber());
            }
        }
        return "unknown:0";
    }

    private static boolean startsWithLine(String reason) {
        int colon = reason.indexOf(':');
        return colon > 0 && colon + 1 < reason.length() && Character.isDigit(reason.charAt(colon + 1))
                && reason.lastIndexOf(' ', colon) < 0;
    }

    /** Surrogates are escaped too, as a lone one has no UTF-8. */
    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c == '"' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (c < ' ' || Character.isSurrogate(c)) {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
