package example;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Counts the homes that each station is nearest to. Spark spreads the homes, and Sunda runs each partition. */
public final class NearestStation {
    private static final int PARTITIONS = 8;
    private static final int HOMES_PER_PARTITION = 125_000;
    private static final int STATIONS = 4_000;
    private static final int RUNS = 8;
    /** Long enough to fill a GPU, and short enough to hold in an executor's heap. */
    private static final int BATCH = 1 << 20;

    private NearestStation() {
    }

    record Place(double east, double north) implements Serializable {
        double squaredDistanceTo(Place other) {
            double dx = east - other.east;
            double dy = north - other.north;
            return dx * dx + dy * dy;
        }

        int nearestOf(Place[] places) {
            int nearest = -1;
            double least = Double.POSITIVE_INFINITY;
            for (int i = 0; i < places.length; i++) {
                double distance = squaredDistanceTo(places[i]);
                if (distance < least) {
                    least = distance;
                    nearest = i;
                }
            }
            return nearest;
        }
    }

    static long[] countHomes(JavaRDD<Place> homes, Broadcast<Place[]> stations) {
        return homes.mapPartitions(partition -> {
            SundaOnSpark.install();
            return List.of(countPartition(partition, stations.value())).iterator();
        }).reduce((left, right) -> {
            Arrays.setAll(left, i -> left[i] + right[i]);
            return left;
        });
    }

    private static long[] countPartition(Iterator<Place> homes, Place[] stations) {
        long[] counts = new long[stations.length];
        while (homes.hasNext()) {
            List<Place> batch = new ArrayList<>();
            while (homes.hasNext() && batch.size() < BATCH) {
                batch.add(homes.next());
            }
            for (int station : batch.parallelStream().mapToInt(home -> home.nearestOf(stations)).toArray()) {
                counts[station]++;
            }
        }
        return counts;
    }

    static Stream<Place> scatter(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        return Stream.generate(() -> new Place(random.nextDouble(100), random.nextDouble(100))).limit(count);
    }

    /** Partition {@code p} holds {@code scatter(p, each)}. */
    static JavaRDD<Place> homes(JavaSparkContext spark, int partitions, int each) {
        List<Integer> seeds = IntStream.range(0, partitions).boxed().toList();
        return spark.parallelize(seeds, partitions).flatMap(seed -> scatter(seed, each).iterator());
    }

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaRDD<Place> homes = homes(spark, PARTITIONS, HOMES_PER_PARTITION);
            Broadcast<Place[]> stations = spark.broadcast(scatter(-1, STATIONS).toArray(Place[]::new));
            for (int run = 1; run <= RUNS; run++) {
                long start = System.nanoTime();
                long[] counts = countHomes(homes, stations);
                long millis = (System.nanoTime() - start) / 1_000_000;
                System.out.printf("run %d: %d ms; the busiest station serves %d homes; checksum %08x%n",
                        run, millis, Arrays.stream(counts).max().orElseThrow(), Arrays.hashCode(counts));
            }
        }
    }
}
