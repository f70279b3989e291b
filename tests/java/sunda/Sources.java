package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.tools.ToolProvider;

/** Builds the classes and jars that a test cannot have on its class path. */
final class Sources {
    private Sources() {
    }

    /** Compiles the texts, which are keyed by file name, and returns the folder. */
    static Path compile(Path folder, Map<String, String> texts, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        arguments.addAll(List.of(options));
        Files.createDirectories(folder);
        for (Map.Entry<String, String> text : texts.entrySet()) {
            arguments.add(Files.writeString(folder.resolve(text.getKey()), text.getValue()).toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
        return folder;
    }

    /** Returns the flag that makes one of the test programs an agent. */
    static String agent(Path folder, Class<?> program) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", program.getName());
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    /** The file of one of the tests' dependencies. */
    static String dependency(String prefix) {
        return List.of(System.getProperty("java.class.path").split(":")).stream()
                .filter(file -> Path.of(file).getFileName().toString().startsWith(prefix)).findFirst().orElseThrow();
    }
}
