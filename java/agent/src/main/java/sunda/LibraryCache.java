package sunda;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;

/** Keeps unpacked libraries between runs, so that processes share one copy and need not write it. */
final class LibraryCache {
    private static final int KEPT_FILES = 4;
    private static final int BUFFER_BYTES = 1 << 18;
    /** The CRC-32 of any bytes that end with their own, in little-endian order. The loader ignores that ending. */
    private static final long INTACT = 0x2144DF1C;

    private LibraryCache() {
    }

    /** Returns false if the cache cannot be used, for whatever reason. */
    static boolean load(String cacheFolder, ZipEntry entry, Consumer<String> loader) {
        try {
            Path folder = Files.createDirectories(Path.of(cacheFolder, "native"), Unpacker.PRIVATE).toRealPath();
            if (!isPrivate(folder)) {
                return false;
            }
            Path file = folder.resolve(Long.toHexString(entry.getCrc()) + "-" + Unpacker.fileName(entry));
            if (!isIntact(file.toFile())) {
                unpack(entry, file);
                evict(folder.toFile());
            }
            loader.accept(file.toString());
            return true;
        } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
            return false;
        }
    }

    /** No other user may write to the folder, or swap it for another through one of its parents. */
    private static boolean isPrivate(Path folder) throws IOException {
        final int othersWrite = 0022;
        final int sticky = 01000;
        Object self = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        for (Path path = folder; path != null; path = path.getParent()) {
            Object owner = Files.getAttribute(path, "unix:uid");
            int mode = (Integer) Files.getAttribute(path, "unix:mode");
            boolean shared = (mode & othersWrite) != 0 && (path == folder || (mode & sticky) == 0);
            if (shared || !owner.equals(self) && !owner.equals(0)) {
                return false;
            }
        }
        return true;
    }

    /** Loading a damaged library could crash the JVM. */
    private static boolean isIntact(File file) throws IOException {
        if (!file.isFile()) {
            return false;
        }
        CRC32 checksum = new CRC32();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream stream = new FileInputStream(file)) {
            for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                checksum.update(buffer, 0, count);
            }
        }
        return checksum.getValue() == INTACT;
    }

    /** Other processes see the whole file or none of it, and keep the one that they have loaded. */
    private static void unpack(ZipEntry entry, Path file) throws IOException {
        Path partial = Files.createFile(file.resolveSibling("partial-" + System.nanoTime()), Unpacker.PRIVATE);
        try {
            try (var to = new CheckedOutputStream(new FileOutputStream(partial.toFile()), new CRC32())) {
                Unpacker.copy(entry, to);
                int checksum = (int) to.getChecksum().getValue();
                to.write(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(checksum).array());
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Deletes all but the newest files: other versions' libraries, and what killed processes left. */
    private static void evict(File folder) {
        File[] files = folder.listFiles();
        for (int i = 0; files != null && i < files.length; i++) {
            int newer = 0;
            for (File other : files) {
                newer += other.lastModified() > files[i].lastModified() ? 1 : 0;
            }
            if (newer >= KEPT_FILES) {
                files[i].delete();
            }
        }
    }
}
