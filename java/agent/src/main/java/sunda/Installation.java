package sunda;

import java.io.IOException;
import java.util.Locale;
import java.util.function.Consumer;

/** Starts Sunda, once for the JVM, or leaves it off and remembers why. */
final class Installation {
    private static boolean attempted;
    private static String offBecause = "it is not installed";
    private static RuntimeException failure;

    private Installation() {
    }

    /**
     * Does nothing more after the first call, but has the same outcome.
     *
     * @throws IllegalArgumentException if a setting is wrong
     * @throws IllegalStateException if the settings insist on offloading, and that is not possible
     */
    static synchronized void install(Consumer<String> hookLoader) {
        if (!attempted) {
            attempted = true;
            try {
                start(hookLoader);
                offBecause = null;
            } catch (IllegalArgumentException | IllegalStateException e) {
                offBecause = e.getMessage();
                failure = e;
            } catch (IOException | LinkageError | SecurityException e) {
                stayOff(e.getMessage() != null ? e.getMessage() : String.valueOf(e.getCause()));
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Null if Sunda is on. */
    static synchronized String offBecause() {
        return offBecause;
    }

    private static void start(Consumer<String> hookLoader) throws IOException {
        Unpacker.loadOnce(Hook.LIBRARY, hookLoader);
        if (!Hook.defineBridge(Resources.read("sunda/sunda-bridge.jar"))) {
            return;
        }
        boolean needsPatch = (Boolean) Hook.call("configure", new FlightEvents());
        Hook.call("checkJdk", null);
        Hook.call("start", new Unpacker((String) Hook.call("cacheFolder", null)));
        if (needsPatch) {
            Hook.patchPipeline();
        }
    }

    /** The bridge, which reads the settings, may be missing here. */
    private static void stayOff(String reason) {
        offBecause = reason;
        if (!setting("sunda.device", "auto").matches("auto(:\\d+)?|jvm") || isSet("sunda.require")) {
            failure = new IllegalStateException("no device can be used: " + reason);
        } else if (isSet("sunda.trace") || !setting("sunda.report", "").isEmpty()) {
            System.err.println("sunda: off, because " + reason);
        }
    }

    private static boolean isSet(String flag) {
        return !"false".equals(setting(flag, "false"));
    }

    private static String setting(String name, String fallback) {
        try {
            for (String given : System.getProperties().stringPropertyNames()) {
                if (given.equalsIgnoreCase(name)) {
                    return System.getProperty(given, fallback).strip().toLowerCase(Locale.ROOT);
                }
            }
            return fallback;
        } catch (SecurityException e) {
            return fallback;
        }
    }
}
