package java.util.stream;

import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;

/** What the agent may ask of the bridge. It calls these through JNI, so each takes and returns an Object. */
final class SundaControl {
    private SundaControl() {
    }

    /** Reads the settings, or throws IllegalArgumentException. Returns whether pipelines need the hook. */
    @SuppressWarnings("unchecked")
    static Object configure(Object listener) {
        SundaSettings settings = SundaSettings.read();
        SundaReport.listen((Consumer<Supplier<Map<String, Object>>>) listener);
        if (settings.report != null) {
            SundaReport.open(settings.report);
        }
        return !SundaReport.IS_OFF || SundaReport.IS_DETAILED;
    }

    /** Takes the agent's unpacker. Throws IllegalStateException if a device was asked for and is missing. */
    @SuppressWarnings("unchecked")
    static Object start(Object unpacker) {
        SundaNative.unpackWith((BiConsumer<String, Consumer<String>>) unpacker);
        SundaEngine.start();
        return null;
    }

    /** Throws a LinkageError if this JDK's pipelines are not as expected, while nothing depends on them yet. */
    static Object checkJdk(Object unused) {
        Unsafe.getUnsafe().ensureClassInitialized(SundaStages.class);
        return null;
    }

    static Object cacheFolder(Object unused) {
        return SundaSettings.get().cache;
    }

    static Object devices(Object unused) {
        return SundaEngine.devices();
    }

    /** Returns a scope for the next two. */
    static Object openScope(Object objects) {
        return SundaScope.open((Object[]) objects);
    }

    static Object syncScope(Object scope) {
        ((SundaScope) scope).sync();
        return null;
    }

    static Object closeScope(Object scope) {
        ((SundaScope) scope).close();
        return null;
    }

    static Object totals(Object unused) {
        return SundaReport.totals();
    }
}
