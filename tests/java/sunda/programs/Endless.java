package sunda.programs;

import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;

/** Starts a kernel that would run for hours, and then ends in the way that its argument names. */
public final class Endless {
    private Endless() {
    }

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        long[] states = new long[1 << 12];
        spin(states, 1);
        Thread worker = new Thread(() -> spin(states, 1L << 40));
        worker.setDaemon("return".equals(arguments[0]));
        worker.start();
        while (ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId()) < 100_000_000) {
            Thread.sleep(10);
        }
        System.gc();
        System.out.println(worker.getStackTrace()[0].isNativeMethod() ? "in a kernel" : "on the JVM");
        switch (arguments[0]) {
            case "exit" -> System.exit(3);
            case "return" -> { }
            default -> new ProcessBuilder("sh", "-c", "kill -$0 $PPID", arguments[0]).start();
        }
    }

    private static void spin(long[] states, long steps) {
        IntStream.range(0, states.length).parallel().forEach(i -> {
            long state = states[i] + i;
            for (long step = 0; step < steps; step++) {
                state = state * 6364136223846793005L + (state >>> 29) + 1;
            }
            states[i] = state;
        });
    }
}
