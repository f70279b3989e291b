import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Shared collections that items read, and local ones that they change. */
public class Containers {
    static final int N = 2_000;

    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>();
        Map<String, Integer> byName = new HashMap<>();
        Map<Key, Long> byKey = new HashMap<>();
        TreeMap<Integer, String> sorted = new TreeMap<>();
        Map<Integer, Integer> concurrent = new ConcurrentHashMap<>();
        Map<Suit, Integer> bySuit = new HashMap<>(Map.of(Suit.CLUBS, 3, Suit.HEARTS, 5));
        for (int k = 0; k < 100; k++) {
            list.add(k * k);
            byName.put("k" + k, k);
            byKey.put(new Key(k, k % 3), k * 1000L);
            sorted.put(k * 17, "v" + k);
            concurrent.put(k * 3, k);
        }
        Set<Integer> set = Set.copyOf(list);
        Map<String, Integer> fixed = Map.copyOf(byName);
        EnumMap<Suit, Integer> enums = new EnumMap<>(bySuit);
        run("list", i -> Collections.binarySearch(list, i) + list.subList(1, 9).get(i % 8) + Collections.max(list));
        run("maps", i -> byName.getOrDefault("k" + i % 150, -1) + byKey.getOrDefault(new Key(i % 120, 1), 7L));
        run("entries", i -> {
            long sum = 0;
            for (Map.Entry<String, Integer> entry : byName.entrySet()) sum += entry.getValue() ^ i;
            return sum;
        });
        run("tree", i -> sorted.floorKey(i) + sorted.floorEntry(i).getValue().length());
        run("immutable", i -> (set.contains(i) ? 1 : 0) + fixed.getOrDefault("k" + i, 0) + concurrent.getOrDefault(i, 0));
        run("enum keys", i -> bySuit.getOrDefault(Suit.values()[i % 4], 0) + enums.getOrDefault(Suit.values()[i % 3], 0));
        run("enum set", i -> EnumSet.of(Suit.CLUBS, Suit.values()[i % 4]).size() + Suit.valueOf("HEARTS").ordinal());
        run("optional", i -> Optional.ofNullable(sorted.get(i)).map(String::length).orElseGet(() -> Objects.hash(i, "a")));
        makeLocalOnes(list);
    }

    static void makeLocalOnes(List<Integer> list) {
        run("local list", i -> {
            List<Integer> digits = new ArrayList<>();
            for (int rest = i * 7919; rest > 0; rest /= 3) digits.add(rest % 10);
            digits.removeIf(digit -> digit == 4);
            Collections.sort(digits);
            Collections.reverse(digits);
            return digits.hashCode();
        });
        run("local map", i -> {
            Map<Integer, List<Integer>> groups = new HashMap<>();
            for (int k = 0; k < 30; k++) groups.computeIfAbsent((i + k * k) % 23, key -> new ArrayList<>()).add(k);
            long sum = 0;
            for (List<Integer> group : groups.values()) sum = sum * 31 + group.size();
            return sum;
        });
        run("local sets", i -> {
            Set<Key> seen = new HashSet<>();
            TreeSet<Integer> order = new TreeSet<>();
            for (int k = 0; k < 12; k++) {
                if (seen.add(new Key(i * k % 7, k % 2))) order.add(i * k % 101);
            }
            return seen.size() + order.last();
        });
        run("queues", i -> {
            PriorityQueue<Key> heap = new PriorityQueue<>(Comparator.comparingInt(Key::x).thenComparing(Key::y));
            Deque<Integer> deque = new ArrayDeque<>();
            List<Integer> linked = new LinkedList<>();
            for (int k = 0; k < 20; k++) heap.add(new Key(i * k % 13, k));
            while (!heap.isEmpty()) deque.push(heap.poll().y());
            while (deque.size() > 15) linked.add(deque.pollLast());
            return linked.hashCode();
        });
        run("sort", i -> {
            double[] reals = new double[i % 90];
            int[] ints = new int[i % 90];
            for (int k = 0; k < ints.length; k++) reals[k] = ints[k] = (i + k) * 7919 % 211;
            Arrays.sort(reals);
            Arrays.sort(ints);
            return Arrays.hashCode(reals) + Arrays.hashCode(ints);
        });
        run("sort objects", i -> {
            Key[] keys = new Key[i % 50];
            Arrays.setAll(keys, k -> new Key(i * k % 31, k));
            Arrays.sort(keys, Comparator.comparingInt(Key::x).reversed());
            return Arrays.hashCode(keys);
        });
        run("arrays", i -> {
            long[] longs = Arrays.copyOf(new long[] {i, 2, 3}, 5);
            long[] copy = longs.clone();
            Arrays.fill(copy, 3, 5, i % 2);
            Integer[] boxes = list.subList(0, i % 5).toArray(new Integer[0]);
            return (Arrays.equals(longs, copy) ? 1 : 0) + Arrays.compare(longs, copy) + Arrays.asList(boxes).size();
        });
        run("bits", i -> {
            BitSet bits = new BitSet();
            for (int k = 2; k < i % 200; k += 3) bits.set(k);
            return bits.cardinality() + bits.nextClearBit(2) + bits.hashCode();
        });
    }

    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    record Key(int x, int y) {}

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
