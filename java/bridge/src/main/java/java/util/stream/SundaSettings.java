package java.util.stream;

import java.io.File;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code sunda.*} system properties, read once. Names and values that are not paths ignore case. */
final class SundaSettings {
    private static final String PREFIX = "sunda.";
    private static final String TEST_PREFIX = "sunda.test.";
    private static final List<String> NAMES = List.of("sunda.device", "sunda.report", "sunda.trace", "sunda.require",
            "sunda.deviceMemory", "sunda.compileTimeout", "sunda.cache");
    private static final List<String> DEVICES = List.of("auto", "cuda", "cpu", "sim", "jvm");
    private static final List<String> NO = List.of("off", "false", "no", "none");
    private static final List<String> YES = List.of("on", "true", "yes");
    private static final String SIZE_UNITS = "kmgt";
    private static final long USUAL_COMPILE_MILLIS = 20_000;
    private static final long MILLIS_PER_DAY = 86_400_000;

    private static volatile SundaSettings current;

    /** One of auto, cuda, cpu, sim and jvm. */
    final String device;
    /** The N of {@code cuda:N} or {@code auto:N}, or else 0. */
    final int deviceOrdinal;
    /** The report's file, or null. */
    final String report;
    final boolean trace;
    final boolean require;
    /** In bytes; 0 for no cap. */
    final long deviceMemory;
    /** How long a stream waits for a kernel. */
    final long compileMillis;
    /** The cache's folder, which may not exist yet, or null if the cache is off. */
    final String cache;
    /** The {@code sunda.test.*} properties, by their full names. They are not checked. */
    final Map<String, String> test = new TreeMap<>();

    private final Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private SundaSettings(Properties properties) {
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(TEST_PREFIX)) {
                test.put(name, properties.getProperty(name));
            } else if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                given.put(checkName(name), properties.getProperty(name));
            }
        }
        String choice = lowerCase("sunda.device", "auto");
        boolean numbered = choice.startsWith("cuda:") || choice.startsWith("auto:");
        long ordinal = numbered ? number(choice.substring(choice.indexOf(':') + 1)) : 0;
        device = numbered ? choice.substring(0, choice.indexOf(':')) : choice;
        if (!DEVICES.contains(device) || ordinal < 0 || ordinal > Integer.MAX_VALUE) {
            throw invalid("sunda.device", "auto, auto:N, cuda, cuda:N, cpu, sim or jvm");
        }
        deviceOrdinal = (int) ordinal;
        report = path("sunda.report", "the name of a file");
        trace = flag("sunda.trace");
        require = flag("sunda.require");
        deviceMemory = size("sunda.deviceMemory");
        compileMillis = millis("sunda.compileTimeout", USUAL_COMPILE_MILLIS);
        cache = cacheFolder();
    }

    /**
     * Reads the system properties. Start-up calls this before anything else.
     *
     * @throws IllegalArgumentException if a setting is wrong; the message lists the valid ones
     */
    static SundaSettings read() {
        current = new SundaSettings(System.getProperties());
        return current;
    }

    static SundaSettings get() {
        return current;
    }

    /** Whether every stream that can run on the device must, however small. */
    boolean isForced() {
        return !"auto".equals(device) && !"jvm".equals(device);
    }

    /** The cache's folder as the file system spells it, which is not as JNI would. Empty if there is none. */
    byte[] cacheAsBytes() {
        Charset names = Charset.forName(System.getProperty("sun.jnu.encoding"));
        return cache != null && names.newEncoder().canEncode(cache) ? cache.getBytes(names) : new byte[0];
    }

    private static String checkName(String name) {
        for (String known : NAMES) {
            if (known.equalsIgnoreCase(name)) {
                return known;
            }
        }
        throw new IllegalArgumentException(name + " is not a setting. The settings are " + String.join(", ", NAMES));
    }

    private String lowerCase(String name, String fallback) {
        return given.getOrDefault(name, fallback).strip().toLowerCase(Locale.ROOT);
    }

    /** A bare {@code -Dsunda.trace} means true. */
    private boolean flag(String name) {
        return switch (lowerCase(name, "false")) {
            case "true", "" -> true;
            case "false" -> false;
            default -> throw invalid(name, "true or false");
        };
    }

    /** Null if it is not set, or is set to a word for no. */
    private String path(String name, String valid) {
        String path = given.get(name);
        String word = lowerCase(name, "off");
        if (NO.contains(word)) {
            return null;
        }
        if (word.isEmpty() || YES.contains(word)) {
            throw invalid(name, valid);
        }
        // A shell leaves the tilde of -Dname=~/file as it is.
        return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }

    private long size(String name) {
        if (!given.containsKey(name)) {
            return 0;
        }
        Matcher size = Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])i?)?b?").matcher(lowerCase(name, ""));
        double bytes = 0;
        if (size.matches()) {
            int unit = size.group(2) == null ? 0 : SIZE_UNITS.indexOf(size.group(2)) + 1;
            bytes = Math.scalb(Double.parseDouble(size.group(1)), 10 * unit);
        }
        if (bytes < 1 || bytes >= Long.MAX_VALUE) {
            throw invalid(name, "a positive number of bytes, or one that ends in k, m, g or t, such as 2g");
        }
        return (long) bytes;
    }

    private long millis(String name, long fallback) {
        if (!given.containsKey(name)) {
            return fallback;
        }
        Matcher time = Pattern.compile("(\\d+(?:\\.\\d+)?) *(ms|s|m|min|h|)").matcher(lowerCase(name, ""));
        double millis = !time.matches() ? 0 : Double.parseDouble(time.group(1)) * switch (time.group(2)) {
            case "ms" -> 1;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> 1000;
        };
        if (millis < 1 || millis > MILLIS_PER_DAY) {
            throw invalid(name, "a number of seconds, or one that ends in ms, s, m or h, from 1ms to 24h");
        }
        return (long) millis;
    }

    private String cacheFolder() {
        if (given.containsKey("sunda.cache") && !YES.contains(lowerCase("sunda.cache", ""))) {
            String folder = path("sunda.cache", "the name of a folder, or off");
            return folder == null ? null : new File(folder).getAbsolutePath();
        }
        String shared = System.getenv("XDG_CACHE_HOME");
        File parent = shared != null && new File(shared).isAbsolute()
                ? new File(shared) : new File(System.getProperty("user.home"), ".cache");
        // The home of a user with no entry in the password file is "?".
        return parent.isAbsolute() ? new File(parent, "sunda").getPath() : null;
    }

    /** Returns -1 for text that is not a number. */
    private static long number(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private IllegalArgumentException invalid(String name, String valid) {
        return new IllegalArgumentException(name + "=" + given.get(name) + " is not valid. Use " + valid);
    }
}
