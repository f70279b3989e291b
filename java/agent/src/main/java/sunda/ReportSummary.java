package sunda;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import com.eclipsesource.json.ParseException;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A report as a table, with one row for each site and device, and the slowest first. */
final class ReportSummary {
    private final Map<List<String>, Row> rows = new LinkedHashMap<>();

    private ReportSummary() {
    }

    /** Throws IllegalArgumentException, which names the line, if the file is not a report. */
    static String of(Path file) throws IOException {
        ReportSummary summary = new ReportSummary();
        try (BufferedReader reader = new BufferedReader(new FileReader(file.toFile(), StandardCharsets.UTF_8))) {
            int number = 1;
            for (String line = reader.readLine(); line != null; line = reader.readLine(), number++) {
                try {
                    if (!line.isBlank()) {
                        summary.add(Json.parse(line).asObject());
                    }
                } catch (ParseException | UnsupportedOperationException | IllegalArgumentException e) {
                    throw new IllegalArgumentException(file + ":" + number + " is not a record: " + e.getMessage(), e);
                }
            }
        }
        return summary.rows.isEmpty() ? "No parallel stream ran.\n" : summary.table();
    }

    private void add(JsonObject record) {
        List<String> key = List.of(field(record, "site").asString(), field(record, "device").asString());
        Row row = rows.computeIfAbsent(key, unused -> new Row(key.get(0), key.get(1)));
        double jvmItems = field(record, "jvm_items").asDouble();
        row.calls++;
        row.items += field(record, "items").asDouble();
        row.jvmItems += jvmItems;
        row.millis += field(record, "total_ms").asDouble();
        row.reasons.merge(record.getString("reason", ""), jvmItems, Double::sum);
    }

    private static JsonValue field(JsonObject record, String name) {
        JsonValue value = record.get(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " is missing");
        }
        return value;
    }

    private String table() {
        int width = rows.values().stream().mapToInt(row -> row.site.length()).reduce("site".length(), Math::max);
        String start = "%-" + width + "s  %-6s";
        StringBuilder table = new StringBuilder(String.format(start + " %8s %15s %7s %11s  %s%n",
                "site", "device", "calls", "items", "on JVM", "time (ms)", "why on the JVM"));
        for (Row row : rows.values().stream().sorted(Comparator.comparingDouble(each -> -each.millis)).toList()) {
            String line = String.format(Locale.ROOT, start + " %,8d %,15.0f %6.1f%% %,11.1f  %s", row.site, row.device,
                    row.calls, row.items, row.percentOnJvm(), row.millis, row.mainReason());
            table.append(line.stripTrailing().replaceAll("\\p{Cc}", "?")).append('\n');
        }
        return table.toString();
    }

    private static final class Row {
        final String site;
        final String device;
        /** With the number of items that each sent to the JVM. */
        final Map<String, Double> reasons = new LinkedHashMap<>();
        long calls;
        double items;
        double jvmItems;
        double millis;

        Row(String site, String device) {
            this.site = site;
            this.device = device;
        }

        /** A source of unknown size has no count of items. */
        double percentOnJvm() {
            return "jvm".equals(device) ? 100 : 100 * jvmItems / Math.max(1, items);
        }

        String mainReason() {
            return reasons.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey).orElse("");
        }
    }
}
