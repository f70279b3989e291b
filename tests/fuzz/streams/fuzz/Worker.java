package fuzz;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The main class of a JVM with Sunda in it. It reads cases, and answers each with a verdict. */
final class Worker {
    /** What the report says when Sunda has tripped over itself, which falling back to the JVM would hide. */
    private static final Pattern INTERNAL_ERROR =
            Pattern.compile("is at fault|LLVM failed|could not be offloaded|std::|::at\\b");

    private Worker() {
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        try (ObjectInputStream cases = new ObjectInputStream(System.in);
                BufferedReader report = Files.newBufferedReader(Path.of(System.getProperty("sunda.report")))) {
            while (true) {
                System.out.println(judge((Case) cases.readObject(), report).line());
            }
        } catch (EOFException e) {
            System.exit(0);
        }
    }

    private static Verdict judge(Case program, BufferedReader report) throws IOException, ReflectiveOperationException {
        String failure = Comparison.difference(program);
        long items = 0;
        long jvmItems = 0;
        String reason = null;
        for (String record = report.readLine(); record != null; record = report.readLine()) {
            long count = Long.parseLong(field(record, "items"));
            items += count;
            jvmItems += field(record, "device").equals("jvm") ? count : Long.parseLong(field(record, "jvm_items"));
            String why = field(record, "reason");
            reason = reason == null ? why : reason;
            if (failure == null && why != null && INTERNAL_ERROR.matcher(why).find()) {
                failure = why;
            }
        }
        return new Verdict(failure, items, jvmItems, reason);
    }

    private static String field(String record, String name) {
        Matcher match = Pattern.compile("\"" + name + "\":(?:(\\d+)|\"(.*?)\",\")").matcher(record);
        return !match.find() ? null : match.group(1) != null ? match.group(1) : match.group(2);
    }
}
