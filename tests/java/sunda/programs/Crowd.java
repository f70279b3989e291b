package sunda.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs {@link Mixed} on many threads at once, while another collects garbage. The argument says which kind. */
public final class Crowd {
    public static final int TASKS = 32;

    private Crowd() {
    }

    public static void main(String[] arguments) throws Exception {
        Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        }).scheduleWithFixedDelay(System::gc, 0, 100, TimeUnit.MILLISECONDS);
        System.out.println(switch (arguments[0]) {
            case "threads" -> runIn(List.of(Executors.newFixedThreadPool(TASKS)));
            case "pools" -> runIn(List.of(new ForkJoinPool(1), new ForkJoinPool(3), new ForkJoinPool(16)));
            case "virtual" -> runIn(List.of(
                    (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)));
            default -> IntStream.range(0, TASKS).parallel().mapToObj(Mixed::digests).toList();
        });
    }

    private static List<List<Long>> runIn(List<ExecutorService> pools) throws Exception {
        List<Future<List<Long>>> futures = new ArrayList<>();
        for (int i = 0; i < TASKS; i++) {
            int seed = i;
            Callable<List<Long>> task = () -> Mixed.digests(seed);
            futures.add(pools.get(i % pools.size()).submit(task));
        }
        List<List<Long>> results = new ArrayList<>();
        for (Future<List<Long>> future : futures) {
            results.add(future.get());
        }
        pools.forEach(ExecutorService::shutdown);
        return results;
    }
}
