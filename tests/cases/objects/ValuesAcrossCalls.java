import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Objects that escape analysis copies, through recursion or a merge, keep their identity. */
public class ValuesAcrossCalls {
    static final int N = 4_000;
    static final Vec ORIGIN = new Vec(0, 0);

    record Vec(int x, double y) {
        Vec next() {
            return new Vec(x + 1, y / 2);
        }
    }

    record Span(Vec from, Vec to) {}

    static final class Holder {
        Object held;
    }

    public static void main(String[] args) {
        Object[] kept = new Object[2 * N];
        run("returned", i -> {
            Vec start = new Vec(i, 1);
            Vec end = walk(start, i % 4);
            kept[2 * i] = start;
            kept[2 * i + 1] = end;
            return end == null ? -1 : end.x() + (end == start ? 1000 : 0) + (end == ORIGIN ? 2000 : 0);
        });
        System.out.println(IntStream.range(0, N).filter(i -> kept[2 * i] == kept[2 * i + 1]).count());
        run("nested", i -> {
            Vec start = new Vec(i, 1);
            Span span = reverse(new Span(start, start.next()), i % 5);
            return span.to().x() + (span.to() == start ? 1000 : 0);
        });
        run("allocated by the callee", i -> {
            Vec start = new Vec(i, 1);
            return hold(start, i % 3).held == start ? 1 : 0;
        });
        run("small array or null", i -> {
            int[] pair = i % 3 == 0 ? null : new int[] {i, 2};
            Object text = i % 5 == 0 ? null : new Vec(i, 2);
            return (pair == null ? 7 : pair[0] + pair[1]) + (i % 5 == 0 && (String) text == null ? 1 : 0);
        });
    }

    static Vec walk(Vec at, int steps) {
        if (steps == 0) return at.x() % 7 == 0 ? null : at.x() % 7 == 1 ? ORIGIN : at;
        return walk(at.x() % 2 == 0 ? at : at.next(), steps - 1);
    }

    static Span reverse(Span span, int times) {
        return times == 0 ? span : reverse(new Span(span.to(), span.from()), times - 1);
    }

    static Holder hold(Vec vec, int steps) {
        if (steps > 0) return hold(steps == 2 ? vec.next() : vec, steps - 1);
        Holder holder = new Holder();
        holder.held = vec;
        return holder;
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
