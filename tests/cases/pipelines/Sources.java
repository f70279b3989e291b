import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Every kind of source, whole and in part. The fold depends on the order, so a misplaced element shows. */
public class Sources {
    record Cell(int value) { }

    static final int N = 9_001;

    /** Composes two maps x -> a * x + b on int, each packed as a in the high half and b in the low half. */
    static long compose(long f, long g) {
        int ga = (int) (g >> 32);
        return (long) (ga * (int) (f >> 32)) << 32 | (ga * (int) f + (int) g) & 0xFFFF_FFFFL;
    }

    static void show(String name, LongStream values) {
        long hash = values.parallel().map(v -> 31L << 32 | (v ^ v >>> 32) & 0xFFFF_FFFFL)
            .reduce(1L << 32, Sources::compose);
        System.out.println(name + " " + Long.toHexString(hash));
    }

    static void show(String name, Collection<Cell> cells) {
        show(name, cells.stream().mapToLong(Cell::value));
    }

    static void showMap(Map<Cell, Cell> map, List<Cell> cells) {
        cells.forEach(cell -> map.put(cell, new Cell(~cell.value)));
        show("keys", map.keySet());
        show("  values", map.values());
        show("  entries", map.entrySet().stream().mapToLong(entry -> entry.getKey().value * 3L + entry.getValue().value));
    }

    public static void main(String[] args) {
        show("up to the greatest long", LongStream.rangeClosed(Long.MAX_VALUE - N, Long.MAX_VALUE));
        show("from the least long", LongStream.range(Long.MIN_VALUE, Long.MIN_VALUE + N));
        show("up to the greatest int", IntStream.rangeClosed(Integer.MAX_VALUE - N, Integer.MAX_VALUE).asLongStream());

        int[] ints = IntStream.range(0, N).map(i -> i * i).toArray();
        show("ints", Arrays.stream(ints, 17, N - 5).asLongStream());
        show("longs", Arrays.stream(Arrays.stream(ints).asLongStream().toArray(), 1, 2_000));
        show("doubles", Arrays.stream(Arrays.stream(ints).asDoubleStream().toArray(), 4_000, N).mapToLong(v -> (long) v));

        Cell[] cells = Arrays.stream(ints).mapToObj(Cell::new).toArray(Cell[]::new);
        show("objects", Arrays.stream(cells, 3_000, 4_500).mapToLong(Cell::value));
        List<Cell> grown = new ArrayList<>();
        Collections.addAll(grown, cells);
        List<List<Cell>> lists = List.of(grown, new Vector<>(grown), Arrays.asList(cells), List.of(cells),
            grown.stream().toList(), Collections.unmodifiableList(grown), new CopyOnWriteArrayList<>(cells));
        for (List<Cell> list : lists) {
            show("list", list);
            show("  part", list.subList(100, N - 1));
            show("  part of a part", list.subList(100, N - 1).subList(5_000, 6_500));
        }

        show("linked list", new LinkedList<>(grown));
        show("deque", new ArrayDeque<>(grown));
        show("linked set", new LinkedHashSet<>(grown));
        System.out.println("set " + Set.of(cells).parallelStream().mapToLong(Cell::value).sum());
        showMap(new HashMap<>(), grown);
        showMap(new LinkedHashMap<>(), grown);
        showMap(new TreeMap<>((a, b) -> Integer.compare(b.value, a.value)), grown);
        show("text", "d\u00e9j\u00e0 vu".repeat(N).chars().asLongStream());
    }
}
