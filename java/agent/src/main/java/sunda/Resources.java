package sunda;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** The files in Sunda's jar. */
final class Resources {
    private Resources() {
    }

    /** Asks the module, as a class loader would first search every module of the JDK. */
    static InputStream open(Class<?> neighbour, String path) throws IOException {
        InputStream stream = neighbour.getModule().getResourceAsStream(path);
        if (stream == null) {
            throw new FileNotFoundException(path + " is missing");
        }
        return stream;
    }

    static InputStream open(String path) throws IOException {
        return open(Resources.class, path);
    }

    static byte[] read(Class<?> neighbour, String path) {
        try (InputStream stream = open(neighbour, path)) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    static byte[] read(String path) {
        return read(Resources.class, path);
    }
}
