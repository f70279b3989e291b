import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Graphs that are large enough for several threads to search them, in all the shapes that split differently. */
public class WideGraphs {
    static final int N = 30_000;

    static class Node {
        int key;
        int stamp;
        Node left;
        Node right;

        int weight() {
            return key;
        }
    }

    static final class Heavy extends Node {
        long extra = 1L << 33;

        @Override
        int weight() {
            return key + (int) (extra >> 30);
        }
    }

    record Pair(Node first, Node second) {}

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        Node[] nodes = new Node[N];
        Arrays.setAll(nodes, i -> i % 3 == 0 ? new Heavy() : new Node());
        for (int i = 0; i < N; i++) {
            nodes[i].key = random.nextInt(1000);
        }

        // A tree, a ladder with 2^N paths, two rings that interlock, and a tangle.
        link(nodes, 2, 1, 2, false);
        walkFrom(nodes[0]);
        link(nodes, 1, 1, 1, false);
        walkFrom(nodes[0]);
        link(nodes, 1, 1, N - 1, true);
        walkFrom(nodes[0]);
        for (Node node : nodes) {
            node.left = random.nextInt(50) == 0 ? null : nodes[random.nextInt(N)];
            node.right = nodes[random.nextInt(N)];
        }
        walkFrom(nodes[0]);

        identities(nodes);
        aliases(nodes);
        rowsOfReferences(nodes);
        sharedRows(random);
        counters();
    }

    static void link(Node[] nodes, int scale, int left, int right, boolean wraps) {
        for (int i = 0; i < N; i++) {
            nodes[i].left = wraps || scale * i + left < N ? nodes[(scale * i + left) % N] : null;
            nodes[i].right = wraps || scale * i + right < N ? nodes[(scale * i + right) % N] : null;
        }
    }

    static void walkFrom(Node root) {
        System.out.println(Arrays.hashCode(IntStream.range(0, N).parallel().map(path -> {
            int sum = 0;
            Node node = root;
            for (int step = 0; node != null && step < (path % 1000 == 0 ? N : 20); step++) {
                sum = 31 * sum + node.weight();
                node = (path >> step % 15 & 1) == 0 ? node.left : node.right;
            }
            return sum;
        }).toArray()));
    }

    /** Objects that are only read must still be one object each, where the kernel compares them. */
    static void identities(Node[] nodes) {
        System.out.println(IntStream.range(0, N).parallel().filter(i -> {
            Node node = nodes[i];
            for (int step = 0; step < 300; step++) {
                node = node.right;
                if (node == nodes[i] || node == nodes[(i + step) % N]) return true;
            }
            return false;
        }).sum());
    }

    /** Each item writes through one reference, reads through another, and hands back old objects in new ones. */
    static void aliases(Node[] nodes) {
        Node[] reversed = new Node[N];
        Arrays.setAll(reversed, i -> nodes[N - 1 - i]);
        Pair[] pairs = new Pair[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            nodes[i].stamp = i;
            reversed[N - 1 - i].stamp += nodes[i].key;
            pairs[i] = i % 7 == 0 ? null : new Pair(nodes[i].left, reversed[i]);
        });
        int right = 0;
        for (int i = 0; i < N; i++) {
            boolean paired = i % 7 == 0 ? pairs[i] == null : pairs[i].first == nodes[i].left && pairs[i].second == reversed[i];
            right += paired && nodes[i].stamp == i + nodes[i].key ? 1 : 0;
        }
        System.out.println(right);
    }

    /** Rows of every length around the one from which they are cut into slices. */
    static void rowsOfReferences(Node[] nodes) {
        Node[][] rows = new Node[60][];
        Arrays.setAll(rows, i -> Arrays.copyOfRange(nodes, i, i + (i < 50 ? 1000 + i : 700 * (i - 50))));
        IntStream.range(0, rows.length).parallel().forEach(i -> {
            Node[] row = rows[i];
            for (int j = i % 2; j < row.length; j += 2) {
                row[j] = row[j].left;
            }
        });
        int right = 0;
        for (int i = 0; i < rows.length; i++) {
            for (int j = 0; j < rows[i].length; j++) {
                right += rows[i][j] == (j % 2 == i % 2 ? nodes[i + j].left : nodes[i + j]) ? 1 : 0;
            }
        }
        System.out.println(right);
    }

    /** Rows that are only read through the table, of which one is also written through a variable. */
    static void sharedRows(SplittableRandom random) {
        int[][] rows = new int[N][];
        Arrays.setAll(rows, i -> random.ints(i % 500 == 0 ? 600 + i % 1500 * 2 : 100, 0, 99).toArray());
        for (int distinct : new int[] {N, 1009, 1}) {
            int[][] table = new int[N][];
            Arrays.setAll(table, i -> rows[i % distinct]);
            System.out.println(Arrays.stream(table).parallel().mapToLong(row -> row[3] * row[row.length - 1]).sum());
        }
        for (int[] out : new int[][] {new int[100], rows[20_001], rows[777], rows[1000]}) {
            System.out.println(IntStream.range(0, 100).parallel().map(i -> {
                out[i] = -i;
                return rows[20_001][i] + 3 * rows[777][i] + 5 * rows[1000][i] + rows[N - 1 - i][i];
            }).sum());
        }
    }

    static void counters() {
        AtomicInteger[] counters = new AtomicInteger[N];
        Arrays.setAll(counters, i -> i < N / 2 ? new AtomicInteger(i) : counters[i / 3]);
        IntStream.range(0, N).parallel().forEach(i -> counters[i].addAndGet(i % 5));
        System.out.println(Arrays.toString(counters).hashCode());
    }
}
