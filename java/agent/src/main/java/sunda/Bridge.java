package sunda;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Puts the bridge's classes, which travel as a jar within the jar, into {@code java.util.stream}. */
final class Bridge {
    private static final String SUFFIX = ".class";

    private Bridge() {
    }

    /** True also if another copy of Sunda, in another class loader, defined it. */
    static boolean isDefined() {
        try {
            Class.forName("java.util.stream.SundaControl", false, null);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static void define() {
        Map<String, byte[]> waiting = read();
        for (String name : waiting.keySet().toArray(new String[0])) {
            define(name, waiting);
        }
    }

    static void patchPipeline() {
        try {
            Class<?> pipeline = Class.forName("java.util.stream.AbstractPipeline", false, null);
            Hook.patch(pipeline, Resources.read(pipeline, "java/util/stream/AbstractPipeline.class"));
        } catch (ClassNotFoundException e) {
            throw new LinkageError("this JDK has no AbstractPipeline", e);
        }
    }

    /** Supertypes must be defined first, and the JVM names the one that it lacks. */
    private static void define(String name, Map<String, byte[]> waiting) {
        byte[] classFile = waiting.remove(name);
        while (classFile != null) {
            try {
                Hook.define(classFile);
                return;
            } catch (NoClassDefFoundError missing) {
                if (!waiting.containsKey(missing.getMessage())) {
                    throw missing;
                }
                define(missing.getMessage(), waiting);
            }
        }
    }

    private static Map<String, byte[]> read() {
        Map<String, byte[]> classFiles = new HashMap<>();
        try (ZipInputStream jar = new ZipInputStream(Resources.open("sunda/sunda-bridge.jar"))) {
            for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                String name = entry.getName();
                if (name.endsWith(SUFFIX)) {
                    classFiles.put(name.substring(0, name.length() - SUFFIX.length()), jar.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return classFiles;
    }
}
