import java.util.Arrays;
import java.util.stream.IntStream;

/** Objects that meet where branches do, and must keep their identities and their fields. */
public class MergedObjects {
    static final int N = 4000;

    /** Its constructor sets a final field after the object has escaped. */
    static final class Node {
        final int weight, rootWeight;

        Node(int weight) {
            this.weight = rootWeight = weight;
        }

        Node(int weight, boolean isRoot, Node[] all) {
            all[weight] = this;
            Node root = isRoot ? this : new Node(7);
            this.weight = weight;
            rootWeight = root.weight;
        }
    }

    record Leaf(int value) {}
    record Twig(Leaf a, Leaf b, Leaf c, Leaf d, Leaf e, Leaf f, Leaf g, Leaf h, Leaf i, Leaf j) {}
    record Bough(Twig a, Twig b, Twig c, Twig d, Twig e, Twig f, Twig g, Twig h, Twig i, Twig j) {}
    record Tree(Bough a, Bough b, Bough c, Bough d, Bough e, Bough f, Bough g, Bough h, Bough i, Bough j) {}

    public static void main(String[] args) {
        Node[] nodes = new Node[N];
        System.out.println(range().mapToLong(i -> new Node(i, i % 2 == 0, nodes).rootWeight).sum());

        Tree[] trees = new Tree[N];
        range().forEach(i -> trees[i] = i % 2 == 0 ? grow(i) : grow(-i));
        System.out.println(trees[7].b().c().d() + " " + (trees[7].a() == trees[7].j()));

        String[] words = new String[N];
        Arrays.setAll(words, i -> i % 2 == 0 ? "" : "a");
        System.out.println(range().filter(i -> words[i] + words[i] == words[0]).count());

        Object[][] rows = new Object[N][];
        Arrays.setAll(rows, i -> i % 2 == 0 ? new String[3] : new Integer[2]);
        System.out.println(range().map(i -> rows[i].clone().length).sum());
    }

    /** Four objects, with a thousand ways to the last. */
    static Tree grow(int value) {
        Leaf l = new Leaf(value);
        Twig t = new Twig(l, l, l, l, l, l, l, l, l, l);
        Bough b = new Bough(t, t, t, t, t, t, t, t, t, t);
        return new Tree(b, b, b, b, b, b, b, b, b, b);
    }

    static IntStream range() {
        return IntStream.range(0, N).parallel();
    }
}
