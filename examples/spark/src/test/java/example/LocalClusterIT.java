package example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import example.NearestStation.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sunda.Sunda;

/** Runs the job on one worker with two executor processes, which get Sunda's jar from the driver. */
@Timeout(300)
class LocalClusterIT {
    private static final int EXECUTORS = 2;
    private static final int PARTITIONS = 8;
    private static final int HOMES_EACH = 20_000;
    private static final Place[] STATIONS = NearestStation.scatter(-1, 300).toArray(Place[]::new);
    private static final String REPORT = "sunda.jsonl";

    @TempDir
    Path scratch;

    @Test
    void executorsOffloadEveryPartitionAndGiveJavasResult() throws Exception {
        Path executorFolders;
        List<ProcessHandle> executors;
        try (JavaSparkContext spark = new JavaSparkContext(cluster("-Dsunda.device=cpu -Dsunda.report=" + REPORT))) {
            assertArrayEquals(countSequentially(), countOn(spark));
            executorFolders = Path.of(System.getenv("SPARK_HOME"), "work", spark.sc().applicationId());
            executors = ProcessHandle.current().children().toList();
        }
        assertEquals(EXECUTORS, executors.size());
        for (ProcessHandle executor : executors) {
            executor.onExit().get();
        }

        int streams = 0;
        for (int id = 0; id < EXECUTORS; id++) {
            List<JsonNode> records = recordsOfTheJob(executorFolders.resolve(id + "/" + REPORT));
            assertTrue(records.size() > 0, "executor " + id + " ran no stream");
            for (JsonNode record : records) {
                assertEquals("cpu", record.get("device").asText(), record::toString);
                assertEquals(HOMES_EACH, record.get("items").asInt(), record::toString);
                assertEquals(0, record.get("jvm_items").asInt(), record::toString);
            }
            streams += records.size();
        }
        assertEquals(PARTITIONS, streams);
    }

    /** The worker offers GPUs that no machine has, and the job does without them. */
    @Test
    void anExecutorAsksForTheGpuOfItsTasks() throws IOException {
        Path gpus = Files.writeString(scratch.resolve("gpus.json"), """
                [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["98", "99"]}]""");
        SparkConf conf = cluster("")
                .set("spark.worker.resourcesFile", gpus.toString())
                .set("spark.worker.resource.gpu.amount", "2")
                .set("spark.executor.resource.gpu.amount", "1")
                .set("spark.task.resource.gpu.amount", "1");
        try (JavaSparkContext spark = new JavaSparkContext(conf)) {
            assertArrayEquals(countSequentially(), countOn(spark));
            String tests = scratch.resolve("tests.jar").toString();
            ToolProvider.findFirst("jar").orElseThrow()
                    .run(System.out, System.err, "cf", tests, "-C", "target/test-classes", ".");
            spark.addJar(tests);
            List<String> devices = spark.parallelize(List.of(0, 1), EXECUTORS).map(task -> {
                SundaOnSpark.install();
                return System.getProperty("sunda.device");
            }).collect();
            assertEquals(Set.of("auto:98", "auto:99"), Set.copyOf(devices));
        }
    }

    private SparkConf cluster(String executorFlags) {
        String[] jars = {JavaSparkContext.jarOfClass(NearestStation.class)[0],
            JavaSparkContext.jarOfClass(Sunda.class)[0]};
        return new SparkConf().setAppName("test").setMaster("local-cluster[1," + EXECUTORS + ",2048]").setJars(jars)
                .set("spark.ui.enabled", "false")
                .set("spark.executor.cores", "1")
                .set("spark.cores.max", String.valueOf(EXECUTORS))
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "200s")
                .set("spark.task.maxFailures", "1")
                .set("spark.executor.extraJavaOptions", executorFlags + " '-Dsunda.cache=" + scratch + "'");
    }

    private static long[] countOn(JavaSparkContext spark) {
        JavaRDD<Place> homes = NearestStation.homes(spark, PARTITIONS, HOMES_EACH);
        return NearestStation.countHomes(homes, spark.broadcast(STATIONS));
    }

    private static long[] countSequentially() {
        long[] counts = new long[STATIONS.length];
        for (int seed = 0; seed < PARTITIONS; seed++) {
            NearestStation.scatter(seed, HOMES_EACH).forEach(home -> counts[home.nearestOf(STATIONS)]++);
        }
        return counts;
    }

    private static List<JsonNode> recordsOfTheJob(Path report) throws IOException {
        List<JsonNode> records = new ArrayList<>();
        for (String line : Files.readAllLines(report)) {
            records.add(new ObjectMapper().readTree(line));
        }
        records.removeIf(record -> !record.get("site").asText().startsWith("NearestStation.java:"));
        return records;
    }
}
