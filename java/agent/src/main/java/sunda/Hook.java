package sunda;

/** The methods of {@code libsunda_hook.so}, which reach where Java code outside the JDK cannot. */
final class Hook {
    static final String LIBRARY = "libsunda_hook.so";

    private Hook() {
    }

    /** Defines a class in the boot loader. */
    static native void define(byte[] classFile);

    /** Redefines {@code AbstractPipeline}, from its original class file, so that it calls the bridge. */
    static native void patch(Class<?> pipeline, byte[] classFile);

    /** Calls a method of {@code java.util.stream.SundaControl}. */
    static native Object call(String method, Object argument);
}
