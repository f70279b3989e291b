package fuzz;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles programs in memory, many at a time. For one thread. */
final class Javac {
    private static final List<String> OPTIONS = List.of("-proc:none", "-nowarn", "-source", "17", "-target", "17");
    private static final String IMPORTS = "import fuzz.world.*; import java.util.*; import java.util.function.*; "
            + "import java.util.concurrent.atomic.*; import java.util.stream.*;\n";

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Map<String, Map<String, byte[]>> packages = new HashMap<>();
    private final JavaFileManager files =
            new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
                @Override
                public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind,
                        FileObject source) {
                    return new ClassFile(name);
                }
            };

    static String source(long seed, Tree program) {
        return "package " + Case.packageOf(seed) + "; " + IMPORTS + program.source();
    }

    /** @throws IllegalArgumentException if a program does not compile */
    List<Case> compile(Map<Long, Tree> programs) {
        List<JavaFileObject> sources = new ArrayList<>();
        programs.forEach((seed, program) -> sources.add(new SimpleJavaFileObject(
                URI.create("memory:/" + Case.packageOf(seed) + "/Program.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
                return source(seed, program);
            }
        }));
        StringWriter errors = new StringWriter();
        if (!compiler.getTask(errors, files, null, OPTIONS, null, sources).call()) {
            throw new IllegalArgumentException(errors.toString());
        }
        return programs.keySet().stream().map(seed -> new Case(seed, packages.remove(Case.packageOf(seed)))).toList();
    }

    private final class ClassFile extends SimpleJavaFileObject {
        private final String name;

        ClassFile(String name) {
            super(URI.create("memory:/" + name), Kind.CLASS);
            this.name = name;
        }

        @Override
        public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
                @Override
                public void close() {
                    packages.computeIfAbsent(name.substring(0, name.indexOf('.')), key -> new TreeMap<>())
                            .put(name, toByteArray());
                }
            };
        }
    }
}
