package sunda.programs;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A stream and another thread that order their accesses by atomics. Prints how often that order was broken. */
public final class Signals {
    private static final int ITEMS = 100_000;
    private static final int STREAMS = 100;

    private static volatile boolean isDone;

    private Signals() {
    }

    private static final class Cell {
        int plain;
        volatile int ordered;
    }

    public static void main(String[] arguments) throws InterruptedException {
        System.out.println(switch (arguments[0]) {
            case "publish" -> publish();
            case "slots" -> fillSlots();
            case "flags" -> acquireFromArray();
            case "stores" -> storeInOrder();
            case "tallies" -> tallyInOrder();
            case "acquire" -> acquire();
            case "latch" -> countDown();
            case "marks" -> markBesideAtomics();
            case "spinLock" -> {
                AtomicInteger lock = new AtomicInteger();
                yield increment(cell -> {
                    while (!lock.compareAndSet(0, 1)) {
                        Thread.onSpinWait();
                    }
                    cell.plain++;
                    lock.set(0);
                });
            }
            case "borrow" -> {
                AtomicReference<Object> token = new AtomicReference<>(new Object());
                yield increment(cell -> {
                    Object taken = token.getAndSet(null);
                    while (taken == null) {
                        taken = token.getAndSet(null);
                    }
                    cell.plain++;
                    token.set(taken);
                });
            }
            default -> {
                AtomicInteger permits = new AtomicInteger(1);
                yield increment(cell -> {
                    while (permits.decrementAndGet() < 0) {
                        permits.incrementAndGet();
                        Thread.onSpinWait();
                    }
                    cell.plain++;
                    permits.incrementAndGet();
                });
            }
        });
    }

    private static long publish() throws InterruptedException {
        Cell[] cells = newCells();
        int[] marks = new int[ITEMS];
        AtomicInteger finished = new AtomicInteger();
        AtomicBoolean all = new AtomicBoolean();
        return watch(i -> {
            cells[i].plain = 1;
            marks[i] = 1;
            if (finished.incrementAndGet() == ITEMS) {
                all.set(true);
            }
        }, all::get, () -> 2 - cells[ITEMS - 1].plain - marks[ITEMS - 1]);
    }

    private static long fillSlots() throws InterruptedException {
        Cell[] cells = newCells();
        AtomicInteger slot = new AtomicInteger();
        AtomicLong finished = new AtomicLong();
        return watch(i -> {
            cells[slot.getAndIncrement()].plain = 1;
            finished.incrementAndGet();
        }, () -> finished.get() == ITEMS, () -> 1 - cells[ITEMS - 1].plain);
    }

    private static long storeInOrder() throws InterruptedException {
        Cell[] cells = newCells();
        return watch(i -> {
            cells[i].ordered = 1;
            if (i == ITEMS - 1) {
                isDone = true;
            }
        }, () -> isDone, () -> 1 - cells[ITEMS - 1].ordered);
    }

    private static long tallyInOrder() throws InterruptedException {
        AtomicLong finished = new AtomicLong();
        AtomicLong[] tallies = new AtomicLong[ITEMS];
        Arrays.setAll(tallies, i -> new AtomicLong());
        return watch(i -> {
            tallies[i].incrementAndGet();
            finished.incrementAndGet();
        }, () -> finished.get() == ITEMS, () -> 1 - tallies[ITEMS - 1].get());
    }

    /** Runs a stream, while another thread waits for a signal and then counts what is missing. */
    private static long watch(IntConsumer item, BooleanSupplier signal, LongSupplier missing)
            throws InterruptedException {
        long[] result = {-1};
        Thread watcher = start(() -> {
            while (!signal.getAsBoolean()) {
                Thread.onSpinWait();
            }
            result[0] = missing.getAsLong();
        });
        IntStream.range(0, ITEMS).parallel().forEach(item);
        watcher.join();
        return result[0];
    }

    private static long acquire() throws InterruptedException {
        Cell cell = new Cell();
        Thread writer = repeat(() -> {
            cell.plain++;
            cell.ordered = cell.plain;
        });
        long stale = 0;
        for (int stream = 0; stream < 3 * STREAMS; stream++) {
            stale += IntStream.range(0, 2000).parallel().filter(i -> cell.ordered > cell.plain).count();
        }
        isDone = true;
        writer.join();
        return stale;
    }

    private static long acquireFromArray() throws InterruptedException {
        Cell cell = new Cell();
        AtomicIntegerArray versions = new AtomicIntegerArray(ITEMS);
        Thread writer = repeat(() -> {
            versions.set(ITEMS - 1, ++cell.plain);
            LockSupport.parkNanos(2_000_000);
        });
        long stale = 0;
        for (int stream = 0; stream < 3 * STREAMS; stream++) {
            stale += IntStream.range(0, ITEMS).parallel().filter(i -> versions.get(i) > cell.plain).count();
        }
        isDone = true;
        writer.join();
        return stale;
    }

    /** The waiter comes while the kernel runs. If the last item misses it, it is never woken. */
    private static long countDown() throws InterruptedException {
        for (int stream = 0; stream < STREAMS / 5; stream++) {
            AtomicInteger left = new AtomicInteger(ITEMS);
            Cell sleeping = new Cell();
            long delay = stream * 50_000L;
            Thread waiter = start(() -> {
                LockSupport.parkNanos(delay);
                sleeping.ordered = 1;
                while (left.get() > 0) {
                    LockSupport.park();
                }
            });
            IntStream.range(0, ITEMS).parallel().forEach(i -> {
                if (left.decrementAndGet() == 0 && sleeping.ordered == 1) {
                    LockSupport.unpark(waiter);
                }
            });
            waiter.join();
        }
        return 0;
    }

    private static long markBesideAtomics() throws InterruptedException {
        long excess = 0;
        for (int stream = 0; stream < STREAMS / 5; stream++) {
            int[][] marks = new int[4][ITEMS / 4];
            AtomicIntegerArray[] tallies = {new AtomicIntegerArray(8), new AtomicIntegerArray(8)};
            Runnable mark = () -> IntStream.range(0, ITEMS).parallel().forEach(i -> {
                marks[i & 3][i >> 2] = 1;
                tallies[i & 1].incrementAndGet(i & 7);
            });
            Thread other = start(mark);
            mark.run();
            other.join();
            excess += Arrays.stream(marks).flatMapToInt(Arrays::stream).sum() - ITEMS;
            excess += Math.abs(tallies[0].get(0) - ITEMS / 4);
        }
        return excess;
    }

    private static long increment(Consumer<Cell> underLock) throws InterruptedException {
        Cell cell = new Cell();
        long[] own = {0};
        Thread rival = repeat(() -> {
            underLock.accept(cell);
            own[0]++;
        });
        for (int stream = 0; stream < STREAMS; stream++) {
            IntStream.range(0, 1000).parallel().forEach(i -> underLock.accept(cell));
        }
        isDone = true;
        rival.join();
        return STREAMS * 1000 + own[0] - cell.plain;
    }

    private static Cell[] newCells() {
        Cell[] cells = new Cell[ITEMS];
        Arrays.setAll(cells, i -> new Cell());
        return cells;
    }

    private static Thread repeat(Runnable action) {
        return start(() -> {
            while (!isDone) {
                action.run();
                LockSupport.parkNanos(1000);
            }
        });
    }

    private static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.start();
        return thread;
    }
}
