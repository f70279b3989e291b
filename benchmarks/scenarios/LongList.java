import java.util.stream.IntStream;

/** A few items walk one linked list of a million nodes, and each updates its share of them. */
public class LongList extends Workload {
    private static final int NODES = 1_000_000;
    private static final int WALKERS = 32;

    static final class Node {
        final int key;
        final Node next;
        long value;

        Node(int key, Node next) {
            this.key = key;
            this.next = next;
        }
    }

    private Node head;

    LongList() {
        for (int key = 0; key < NODES; key++) {
            head = new Node(key, head);
        }
    }

    @Override
    void reset() {
        for (Node node = head; node != null; node = node.next) {
            node.value = -1;
        }
    }

    @Override
    void run() {
        IntStream.range(0, WALKERS).parallel().forEach(walker -> {
            long keys = 0;
            for (Node node = head; node != null; node = node.next) {
                keys += node.key;
                if (node.key % WALKERS == walker) {
                    node.value = keys;
                }
            }
        });
    }

    @Override
    void digest(Digest digest) {
        for (Node node = head; node != null; node = node.next) {
            digest.add(node.value);
        }
    }

    public static void main(String[] args) {
        launch(args, large -> new LongList());
    }
}
