import java.util.Arrays;
import java.util.stream.IntStream;

/** Streams run again and again, while they and the program replace immutable objects with others. */
public class ReplacedValues {
    static final int N = 12_000;

    interface Shape {
        int area();
    }

    record Point(int x, int y) {}

    record Box(Point corner, int[] sides) implements Shape {
        @Override
        public int area() {
            return corner.x - corner.y + sides[0] * sides[sides.length - 1];
        }
    }

    record Dot(Point centre) implements Shape {
        @Override
        public int area() {
            return centre.x;
        }
    }

    record Label(String name, Integer count, byte[] code) {}

    record Chain(int value, Chain next) {}

    static final class Sprite {
        Point position;
        Shape shape;
        Point seen;
    }

    public static void main(String[] args) {
        Sprite[] sprites = new Sprite[N];
        for (int i = 0; i < N; i++) {
            sprites[i] = new Sprite();
            sprites[i].position = new Point(i, -i);
            sprites[i].shape = i % 5 == 0 ? new Dot(new Point(i, 1)) : new Box(new Point(2, i), new int[] {i, 3});
        }
        Point common = new Point(7, 8);
        int[] out = {1, 2};
        Runnable[] changes = {
            () -> { },
            () -> move(sprites),
            () -> move(sprites),
            () -> sprites[6].shape = new Box(new Point(9, 9), new int[] {4, 4}),
            () -> sprites[6].shape = new Box(new Point(9, 9), new int[] {4, 4, 5}),
            () -> sprites[7].shape = new Dot(common),
            () -> sprites[N - 1].position = common,
            () -> Arrays.stream(sprites).forEach(sprite -> sprite.position = common),
            () -> sprites[8].shape = null,
            () -> sprites[0].position = new Point(1, 1),
            () -> sprites[N / 2].position = new Point(2, 2),
            () -> move(sprites),
            () -> sprites[1].shape = new Box(common, out),
        };
        for (Runnable change : changes) {
            change.run();
            long right = IntStream.range(0, N).filter(i -> sprites[i].seen == sprites[i].position).count();
            System.out.println(right + " " + look(sprites, out));
        }
        chains();
        texts();
    }

    static void move(Sprite[] sprites) {
        Arrays.stream(sprites).parallel().forEach(s -> s.position = new Point(s.position.y + 1, s.position.x));
    }

    static int look(Sprite[] sprites, int[] out) {
        return Arrays.hashCode(IntStream.range(0, N).parallel().map(i -> {
            Sprite sprite = sprites[i];
            sprite.seen = sprite.position;
            if (i == 1) out[0]++;
            return 3 * sprite.position.x + sprite.position.y + (sprite.shape == null ? 0 : sprite.shape.area());
        }).toArray());
    }

    /** Strings and boxes never change, but others take their places; and a byte array is not a string's. */
    static void texts() {
        String[] words = new String[N];
        Label[] labels = new Label[N];
        Arrays.setAll(words, i -> "w" + (N + i));
        Arrays.setAll(labels, i -> new Label("l" + (N + i), N + i, new byte[] {(byte) i}));
        Runnable[] changes = {
            () -> { },
            () -> words[N - 1] = "x12345",
            () -> labels[9].code[0]++,
            () -> labels[9] = new Label("m54321", labels[9].count, labels[9].code),
            () -> labels[N / 2] = new Label(labels[N / 2].name, -N, labels[N / 2].code),
            () -> Arrays.setAll(words, i -> words[i].toUpperCase()),
            () -> words[3] = "longer than it was",
            () -> words[4] = labels[N - 5].name,
            () -> labels[N - 5] = new Label("n11111", 1, new byte[1]),
        };
        for (Runnable change : changes) {
            change.run();
            System.out.println(Arrays.hashCode(IntStream.range(0, N).parallel().map(i -> {
                Label label = labels[i];
                return words[i].charAt(0) * words[i].charAt(5) + label.name.charAt(4) * label.count + label.code[0];
            }).toArray()));
        }
    }

    /** A list that is too long for one thread's share gives way to others, longer and shorter. */
    static void chains() {
        Chain[] heads = new Chain[1];
        for (int length : new int[] {20_000, 20_000, 20_001, 100, 100, 99}) {
            int salt = heads[0] == null ? 0 : heads[0].value;
            heads[0] = null;
            for (int i = 0; i < length; i++) {
                heads[0] = new Chain(i + salt, heads[0]);
            }
            System.out.println(IntStream.range(0, 64).parallel().mapToLong(i -> {
                long sum = 0;
                for (Chain chain = heads[0]; chain != null; chain = chain.next) {
                    sum += chain.value ^ i;
                }
                return sum;
            }).sum());
        }
    }
}
