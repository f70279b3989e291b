package sunda.programs;

import java.util.Stack;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Subclasses that do something where the JDK's own classes do nothing that a kernel need keep. */
@SuppressWarnings("serial")
public final class Overrides {
    private static final AtomicInteger CALLS = new AtomicInteger();

    private Overrides() {
    }

    private static final class Traced extends RuntimeException {
        @Override
        public Throwable fillInStackTrace() {
            return count();
        }
    }

    private static final class Caused extends ExceptionInInitializerError {
        @Override
        public Throwable initCause(Throwable cause) {
            return count();
        }
    }

    private static final class Notifying extends Stack<Integer> {
        @Override
        public void removeElementAt(int index) {
            if (elementAt(index) == 3000) {
                notifyAll();
            }
        }
    }

    public static void main(String[] arguments) {
        run(i -> {
            try {
                if (i % 2 == 0) {
                    throw new Traced();
                }
                throw new Caused();
            } catch (Traced | Caused e) {
                return i;
            }
        });
        int[] marks = new int[5000];
        run(i -> {
            Notifying stack = new Notifying();
            stack.push(i);
            marks[i]++;
            return stack.pop();
        });
    }

    private static Throwable count() {
        CALLS.incrementAndGet();
        return null;
    }

    private static void run(IntUnaryOperator item) {
        System.out.println(IntStream.range(0, 5000).parallel().map(i -> i < 2500 ? i : item.applyAsInt(i)).sum());
        System.out.println(CALLS);
    }
}
