package sunda;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files in Sunda's jar, which stays open as it does in the class loader. */
final class Resources {
    private static ZipFile jar;

    private Resources() {
    }

    static ZipEntry entry(String path) throws IOException {
        ZipEntry entry = jar().getEntry(path);
        if (entry == null) {
            throw new FileNotFoundException("the jar has no " + path);
        }
        return entry;
    }

    static InputStream open(ZipEntry entry) throws IOException {
        return jar().getInputStream(entry);
    }

    static byte[] read(String path) throws IOException {
        ZipEntry entry = entry(path);
        byte[] bytes = new byte[(int) entry.getSize()];
        try (InputStream stream = open(entry)) {
            stream.readNBytes(bytes, 0, bytes.length);
        }
        return bytes;
    }

    private static synchronized ZipFile jar() throws IOException {
        if (jar == null) {
            File file = plainFile();
            jar = file != null ? new ZipFile(file) : throughClassLoader();
        }
        return jar;
    }

    /** Going through the class loader's URLs would add 10 ms to every start. */
    private static File plainFile() {
        CodeSource source = Resources.class.getProtectionDomain().getCodeSource();
        try {
            File file = source == null || source.getLocation() == null ? null : new File(source.getLocation().toURI());
            return file != null && file.isFile() ? file : null;
        } catch (URISyntaxException | IllegalArgumentException e) {
            return null;
        }
    }

    /** For a jar that is nested in another, for example. */
    private static ZipFile throughClassLoader() throws IOException {
        URL url = Resources.class.getResource("Resources.class");
        if (url != null && url.openConnection() instanceof JarURLConnection connection) {
            connection.setUseCaches(false);
            return connection.getJarFile();
        }
        throw new FileNotFoundException("Sunda's classes are not in its jar, but at " + url);
    }
}
