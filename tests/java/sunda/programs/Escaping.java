package sunda.programs;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One item of each stream throws after it has had an effect, so the exception comes from resumed frames. */
public final class Escaping {
    private static final int N = 4000;
    private static final int BAD = 3001;
    private static final int[] EFFECTS = new int[N];
    private static final Object[] NUMBERS = new Integer[N];
    private static final Object[] MIXED = new Object[N];

    private Escaping() {
    }

    private static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Rejected(int item) {
            super("item " + item, new ArithmeticException("the cause"));
        }
    }

    public static void main(String[] arguments) {
        Arrays.setAll(MIXED, i -> i == BAD ? "text" : (Object) i);
        List<Integer> three = List.of(1, 2, 3);
        attempt(i -> EFFECTS[i] += 2 * (1 / (i - BAD) / 9));
        attempt(i -> EFFECTS[i == BAD ? N : i] += 0);
        attempt(i -> EFFECTS[i] += new int[i == BAD ? -7 : 0].length);
        attempt(i -> EFFECTS[i] += (Integer) MIXED[i] - i);
        attempt(i -> NUMBERS[i] = MIXED[i]);
        attempt(i -> EFFECTS[i] += Math.addExact(Integer.MAX_VALUE, i == BAD ? 1 : 0) - Integer.MAX_VALUE);
        attempt(i -> EFFECTS[i] += "abc".charAt(i == BAD ? 3 : 0) - 'a');
        attempt(i -> EFFECTS[i] += three.get(i == BAD ? 3 : 0) - 1);
        attempt(i -> EFFECTS[i] += (i == BAD ? null : three).size() - 3);
        attempt(Escaping::rejectDeeply);
    }

    private static void rejectDeeply(int item) {
        try {
            reject(item);
        } finally {
            EFFECTS[item] += 10;
        }
    }

    private static void reject(int item) {
        if (item == BAD) {
            throw new Rejected(item);
        }
    }

    private static void attempt(IntConsumer action) {
        try {
            IntStream.range(0, N).parallel().forEach(i -> {
                EFFECTS[i]++;
                action.accept(i);
            });
        } catch (RuntimeException e) {
            // ForkJoin may wrap an exception from another thread in a new one of the same class.
            Throwable thrown = e.getCause() != null && e.getCause().getClass() == e.getClass() ? e.getCause() : e;
            String message = thrown instanceof NullPointerException ? "" : thrown.getMessage();
            System.out.println(thrown.getClass() + " " + message + " " + thrown.getCause() + " " + EFFECTS[BAD]);
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frame.getClassName().startsWith("java.util.stream.")) {
                    break;
                }
                System.out.println("  " + frame);
            }
        }
        ForkJoinPool.commonPool().awaitQuiescence(1, TimeUnit.MINUTES);
    }
}
