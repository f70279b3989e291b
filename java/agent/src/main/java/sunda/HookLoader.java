package sunda;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Loads the hook's library, given its file. */
final class HookLoader implements Consumer<String> {
    /** The first JDK that warns when the class path loads a library. */
    private static final int FIRST_RESTRICTED_JDK = 24;

    private HookLoader() {
    }

    static Consumer<String> plain() {
        return new HookLoader();
    }

    /**
     * The user has already trusted an agent with the whole JVM, so this needs no second flag for native access.
     * The application's own classes gain no rights: {@code java.lang} is opened to a loader with one class.
     */
    @SuppressWarnings("unchecked")
    static Consumer<String> using(Instrumentation instrumentation) {
        if (Runtime.version().feature() < FIRST_RESTRICTED_JDK) {
            return plain();
        }
        try {
            Class<?> trusted = new Isolation().define(Resources.read("sunda/HookLoader$Trusted.class"));
            instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(),
                    Map.of("java.lang", Set.of(trusted.getModule())), Set.of(), Map.of());
            return (Consumer<String>) trusted.getConstructor(Class.class).newInstance(Hook.class);
        } catch (IOException | ReflectiveOperationException e) {
            return plain();
        }
    }

    @Override
    public void accept(String file) {
        System.load(file);
    }

    private static final class Isolation extends ClassLoader {
        Isolation() {
            super(null);
        }

        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    /** Does what {@link System#load} does after its warning. It sees only the JDK's classes. */
    public static final class Trusted implements Consumer<String> {
        private final Method load;
        private final Class<?> owner;

        public Trusted(Class<?> owner) throws NoSuchMethodException {
            this.owner = owner;
            load = Runtime.class.getDeclaredMethod("load0", Class.class, String.class);
            load.setAccessible(true);
        }

        @Override
        public void accept(String file) {
            try {
                load.invoke(Runtime.getRuntime(), owner, file);
            } catch (ReflectiveOperationException e) {
                throw new UnsatisfiedLinkError(String.valueOf(e.getCause()));
            }
        }
    }
}
