package sunda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the README and the pages in docs show can be typed as it stands. */
class DocsTest {
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>example</groupId><artifactId>example</artifactId><version>1</version>
              <dependencies>%s</dependencies>
            </project>""";

    @TempDir
    private Path folder;

    /** A block of Java with a main method is a program, and its parallel streams are offloaded. */
    @Test
    void programsRun() throws IOException {
        assertFalse(programs().isEmpty());
        for (String program : programs()) {
            run(program, Jdk.JAR.toString(), program.contains("Sunda.install()") ? "-Dsunda.trace=false" : Jdk.AGENT);
        }
    }

    /** It writes to the user's Maven repository, so it is left to CI. */
    @Test
    void theMavenDependencyBringsOnlyTheJar() throws IOException {
        assumeTrue(System.getenv("CI") != null, "CI is not set");
        Outcome.of(List.of("make", "--assume-old=build/sunda.jar", "install")).succeeded();
        String dependency = find("(?s)(<dependency>\\s*<groupId>sunda<.*?</dependency>)").get(0);
        Path pom = Files.writeString(folder.resolve("pom.xml"), POM.formatted(dependency));
        Path classPath = folder.resolve("class-path");
        Outcome.of(List.of("mvn", "--batch-mode", "--quiet", "-f", pom.toString(), "-Dmdep.outputFile=" + classPath,
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath")).succeeded();
        String installed = Files.readString(classPath);
        assertEquals(-1, Files.mismatch(Jdk.JAR, Path.of(installed)));
        run(programs().stream().filter(text -> text.contains("Sunda.install()")).findFirst().orElseThrow(), installed);
    }

    @Test
    void settingsExist() throws IOException {
        String known = Jdk.current().run(Jdk.AGENT, "-Dsunda.unknown", "-version").err();
        for (String name : find("-D(sunda\\.\\w+)[=` ]")) {
            assertTrue(List.of(known.split("[ ,\n]+")).contains(name), name + " is not in: " + known);
        }
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            for (String target : find(page, "]\\((?!https?:)([^)#]+)")) {
                assertTrue(Files.exists(page.resolveSibling(target)), page + " links to " + target);
            }
        }
    }

    private void run(String program, String classPath, String... flags) throws IOException {
        Path report = folder.resolve("report.jsonl");
        Path source = Files.writeString(folder.resolve("Example.java"), program);
        Jdk.current().command("-Dsunda.device=sim", "-Dsunda.report=" + report, "-cp", classPath, source.toString())
                .run(flags).succeeded();
        Report.read(report).assertRanOn("sim");
    }

    private static List<String> programs() throws IOException {
        return find("(?s)```java\n(.*?)```").stream().filter(text -> text.contains("void main(")).toList();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            return Stream.concat(Stream.of(Path.of("README.md")), pages.sorted())
                    .filter(page -> page.toString().endsWith(".md") && Files.exists(page)).toList();
        }
    }

    private static List<String> find(String pattern) throws IOException {
        List<String> found = new ArrayList<>();
        for (Path page : pages()) {
            found.addAll(find(page, pattern));
        }
        return found;
    }

    private static List<String> find(Path page, String pattern) throws IOException {
        return Pattern.compile(pattern).matcher(Files.readString(page)).results().map(m -> m.group(1)).toList();
    }
}
