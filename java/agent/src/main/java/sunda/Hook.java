package sunda;

/** The methods of {@code libsunda_hook.so}, which reach where Java code outside the JDK cannot. */
final class Hook {
    static final String LIBRARY = "libsunda_hook.so";

    private Hook() {
    }

    /**
     * Defines the classes of an uncompressed jar in the boot loader.
     *
     * @return false if another copy of Sunda, in another class loader, has done so
     */
    static native boolean defineBridge(byte[] jar);

    /** Redefines {@code AbstractPipeline}, so that it calls the bridge. */
    static native void patchPipeline();

    /** Calls a method of {@code java.util.stream.SundaControl}. */
    static native Object call(String method, Object argument);
}
