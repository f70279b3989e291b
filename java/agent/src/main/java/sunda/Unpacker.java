package sunda;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;

/** Turns a library in the jar into a file that no other user can change, and has a given loader load that. */
final class Unpacker implements BiConsumer<String, Consumer<String>> {
    static final FileAttribute<Set<PosixFilePermission>> PRIVATE =
            PosixFilePermissions.asFileAttribute(Set.of(PosixFilePermission.OWNER_READ,
                    PosixFilePermission.OWNER_WRITE, PosixFilePermission.OWNER_EXECUTE));

    /** Inflating the compiler would take several times as long. The hook holds the decoder, so it is not packed. */
    private static final String PACKED = ".lz4";

    private final String cacheFolder;

    /** The folder is null if the cache is off. */
    Unpacker(String cacheFolder) {
        this.cacheFolder = cacheFolder;
    }

    /** Loads a library from the cache, or failing that, from a temporary file. */
    @Override
    public void accept(String library, Consumer<String> loader) {
        if (cacheFolder == null || !LibraryCache.load(cacheFolder, find(library), loader)) {
            loadOnce(library, loader);
        }
    }

    /**
     * Loads a library from a temporary file, and deletes that. A folder may be read-only or mounted noexec, so
     * several are tried.
     *
     * @throws UnsatisfiedLinkError if none will do
     */
    static void loadOnce(String library, Consumer<String> loader) {
        ZipEntry entry = find(library);
        List<String> failures = new ArrayList<>();
        for (String parent : new String[] {System.getProperty("java.io.tmpdir"), System.getProperty("sunda.cache"),
            System.getProperty("user.home"), "/dev/shm", "/var/tmp"}) {
            try {
                if (parent != null && new File(parent).isDirectory()) {
                    loadWithin(Path.of(parent).toAbsolutePath(), entry, loader);
                    return;
                }
            } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
                failures.add(e.toString());
            }
        }
        throw new UnsatisfiedLinkError(library + " cannot be loaded from any temporary folder: " + failures);
    }

    private static ZipEntry find(String library) {
        try {
            String suffix = Hook.LIBRARY.equals(library) ? "" : PACKED;
            return Resources.entry("sunda/native/" + platform() + "/" + library + suffix);
        } catch (IOException e) {
            throw new UnsatisfiedLinkError(e.getMessage());
        }
    }

    static void copy(ZipEntry entry, OutputStream to) throws IOException {
        try (InputStream from = Resources.open(entry)) {
            if (entry.getName().endsWith(PACKED)) {
                Hook.unpack(from, to);
            } else {
                from.transferTo(to);
            }
        }
    }

    static String fileName(ZipEntry entry) {
        return new File(entry.getName()).getName().replace(PACKED, "");
    }

    /** As {@code uname -sm} has it. */
    private static String platform() {
        String architecture = System.getProperty("os.arch");
        return System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
                + ("amd64".equals(architecture) ? "x86_64" : architecture);
    }

    /** Creation fails if the name is taken, so it need not be secret. A random one would cost 30 ms. */
    private static void loadWithin(Path parent, ZipEntry entry, Consumer<String> loader) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("sunda-" + System.nanoTime()), PRIVATE);
        Path file = folder.resolve(fileName(entry));
        try {
            try (OutputStream to = new FileOutputStream(file.toFile())) {
                copy(entry, to);
            }
            loader.accept(file.toString());
        } finally {
            file.toFile().delete();
            folder.toFile().delete();
        }
    }
}
