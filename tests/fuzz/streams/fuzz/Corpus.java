package fuzz;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A file of compiled programs, for a machine that has no javac. */
final class Corpus {
    private Corpus() {
    }

    static void write(Path file, List<Case> cases) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(cases.toArray(new Case[0]));
        }
    }

    static List<Case> read(Path file) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
            return List.of((Case[]) in.readObject());
        }
    }
}
