package sunda.programs;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Runs the class PlugIn from each of the given folders in a loader of its own, and waits for them to unload. */
public final class PlugIns {
    private static final int MOST_COLLECTIONS = 50;

    private PlugIns() {
    }

    public static void main(String[] folders) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (String folder : folders) {
            loaders.add(run(folder));
        }
        for (int i = 0; i < MOST_COLLECTIONS && !loaders.isEmpty(); i++) {
            System.gc();
            Thread.sleep(20);
            loaders.removeIf(loader -> loader.get() == null);
        }
        if (!loaders.isEmpty()) {
            throw new AssertionError(loaders.size() + " loaders are still reachable");
        }
        run(folders[0]);
    }

    private static WeakReference<ClassLoader> run(String folder) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()})) {
            Object plugIn = loader.loadClass("PlugIn").getConstructor().newInstance();
            System.out.println(((LongSupplier) plugIn).getAsLong());
            System.out.println(IntStream.range(0, 5000).parallel().map((IntUnaryOperator) plugIn).map(v -> -v).sum());
            return new WeakReference<>(loader);
        }
    }
}
