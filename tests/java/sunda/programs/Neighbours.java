package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Streams that share arrays, objects, an atomic and a volatile with a thread of the program's own. */
public final class Neighbours {
    private static final int N = 20_000;
    private static final int ROUNDS = 40;
    private static volatile boolean finished;
    private static volatile boolean released;

    private Neighbours() {
    }

    private static final class Cell {
        byte ours;
        byte theirs;
    }

    public static void main(String[] arguments) throws InterruptedException {
        byte[] large = new byte[2 * N];
        byte[] small = new byte[8];
        Cell[] cells = IntStream.range(0, N).mapToObj(i -> new Cell()).toArray(Cell[]::new);
        AtomicLong total = new AtomicLong();
        int[] theirRounds = {0};
        Thread other = new Thread(() -> {
            for (; !finished; theirRounds[0]++) {
                for (int i = 0; i < N; i++) {
                    large[2 * i + 1]++;
                    cells[i].theirs++;
                    total.incrementAndGet();
                }
                small[1]++;
            }
        });
        other.start();
        for (int round = 0; round < ROUNDS; round++) {
            IntStream.range(0, N).parallel().forEach(i -> {
                large[2 * i]++;
                cells[i].ours++;
                total.addAndGet(2);
                if (i == 0) {
                    small[0]++;
                }
            });
        }
        finished = true;
        other.join();
        byte theirs = (byte) theirRounds[0];
        System.out.println(IntStream.range(0, 2 * N).allMatch(i -> large[i] == (i % 2 == 0 ? ROUNDS : theirs)));
        System.out.println(Arrays.stream(cells).allMatch(cell -> cell.ours == ROUNDS && cell.theirs == theirs));
        System.out.println(small[0] == ROUNDS && small[1] == theirs);
        System.out.println(total.get() == (2L * ROUNDS + theirRounds[0]) * N);
        poll();
    }

    private static void poll() {
        new Thread(() -> {
            LockSupport.parkNanos(500_000_000);
            released = true;
        }).start();
        System.out.println(IntStream.range(0, N).parallel().map(i -> {
            while (i == N / 2 && !released) {
                Thread.onSpinWait();
            }
            return 1;
        }).sum());
    }
}
