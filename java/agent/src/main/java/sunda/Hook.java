package sunda;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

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

    /** Decodes an LZ4 frame. Throws LinkageError if it is damaged. */
    static native void unpack(InputStream from, OutputStream to) throws IOException;

    /** Calls a method of {@code java.util.stream.SundaControl}. */
    static native Object call(String method, Object argument);
}
