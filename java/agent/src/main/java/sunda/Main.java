package sunda;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The commands of {@code java -jar sunda.jar}. */
public final class Main {
    private static final String USAGE = """
            usage: java -jar sunda.jar devices        say which devices were found, and why any is missing
                   java -jar sunda.jar report FILE    summarise a report that -Dsunda.report=FILE wrote
                   java -jar sunda.jar --version      print the version
                   java -javaagent:sunda.jar ...      run a program with Sunda
            """;

    private Main() {
    }

    /**
     * Runs one command. The exit status is 1 if it fails, and 2 if there is no such command.
     *
     * @param arguments the command and its operands
     */
    public static void main(String[] arguments) {
        String command = arguments.length == 0 ? "" : arguments[0];
        try {
            if ("devices".equals(command) && arguments.length == 1) {
                Sunda.install();
                Sunda.devices().forEach(System.out::println);
            } else if ("report".equals(command) && arguments.length == 2) {
                System.out.print(ReportSummary.of(Path.of(arguments[1])));
            } else if (List.of("version", "--version", "-version").contains(command) && arguments.length == 1) {
                System.out.println("sunda " + Main.class.getPackage().getImplementationVersion());
            } else if (List.of("help", "--help", "-h").contains(command) && arguments.length == 1) {
                System.out.print(USAGE);
            } else {
                System.err.print(USAGE);
                System.exit(2);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            System.err.println("sunda: " + e.getMessage());
            System.exit(1);
        }
    }
}
