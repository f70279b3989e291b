package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code sunda.report} wrote. */
record Report(List<Entry> entries) {
    private static final double LEAST_OFFLOADED_SHARE = 0.9;

    /** One terminal operation. */
    record Entry(JsonObject fields) {
        String site() {
            return fields.get("site").asString();
        }

        String device() {
            return fields.get("device").asString();
        }

        String reason() {
            return fields.getString("reason", "");
        }

        long count(String name) {
            return fields.get(name).asLong();
        }
    }

    static Report read(Path file) {
        try {
            return new Report(Files.readAllLines(file).stream().map(l -> new Entry(Json.parse(l).asObject())).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Entry get(int index) {
        return entries.get(index);
    }

    long total(String counter) {
        return entries.stream().mapToLong(entry -> entry.count(counter)).sum();
    }

    /** Every stream ran nearly all of its items on the device. */
    Report assertRanOn(String device) {
        assertFalse(entries.isEmpty(), "no stream ran");
        for (Entry entry : entries) {
            assertEquals(device, entry.device(), entry.toString());
            assertTrue(entry.count("jvm_items") <= (1 - LEAST_OFFLOADED_SHARE) * entry.count("items"),
                    entry.toString());
        }
        return this;
    }
}
