package sunda.programs;

import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Virtual threads whose items, after a side effect, wait for a lock that a sleeping one holds. */
public final class BlockingItems {
    private static final ReentrantLock LOCK = new ReentrantLock();

    private BlockingItems() {
    }

    public static void main(String[] arguments) throws Exception {
        Callable<Integer> requests = () -> IntStream.range(0, 10).map(k -> request()).sum();
        ExecutorService threads =
                (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (Future<Integer> answer : threads.invokeAll(Collections.nCopies(8, requests))) {
            System.out.println(answer.get());
        }
    }

    private static int request() {
        int[] squares = new int[20_000];
        IntStream.range(0, squares.length).parallel().forEach(i -> {
            squares[i] = i * i;
            if (i == 7) {
                sleepWithLock();
            }
        });
        sleepWithLock();
        return Arrays.hashCode(squares);
    }

    private static void sleepWithLock() {
        LOCK.lock();
        try {
            LockSupport.parkNanos(1_000_000);
        } finally {
            LOCK.unlock();
        }
    }
}
