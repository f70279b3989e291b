import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A handler that many items reach joins the kernel, if it has no use for its exception. */
public class CaughtOften {
    static final int N = 200_000;

    public static void main(String[] args) {
        int[] table = {5, 0, 7};
        int[] progress = new int[N];
        String[] words = {"12", "x", "-7", "", null, "99999999999"};
        List<Object> things = List.of(1, "two", 3L);
        run("bounds and division", i -> {
            long sum = 0;
            for (int k = 0; k < 4; k++) {
                try {
                    progress[i]++;
                    sum += i / table[(i + k) % 5];
                } catch (ArithmeticException e) {
                    sum += 1000;
                } catch (IndexOutOfBoundsException e) {
                    progress[i] += 10;
                }
            }
            return sum;
        });
        run("parse", i -> {
            try {
                return Integer.parseInt(words[i % 6]);
            } catch (NumberFormatException e) {
                return -1;
            }
        });
        run("casts and nulls", i -> {
            try {
                return (Integer) things.get(i % 3) + words[i % 5].charAt(1);
            } catch (ClassCastException | NullPointerException | StringIndexOutOfBoundsException e) {
                return -i;
            }
        });
        run("overflow", i -> {
            int power = 1;
            try {
                for (int k = 0; k < 3; k++) power = Math.multiplyExact(power, i % 2000);
            } catch (ArithmeticException e) {
                power = -power;
            }
            return power;
        });
        run("own exception", i -> {
            try {
                return validated(progress, i);
            } catch (Invalid e) {
                return progress[i];
            }
        });
        System.out.println(Arrays.hashCode(progress));
    }

    static final class Invalid extends Exception {
        final int value;

        Invalid(int value) {
            super("invalid: " + value);
            this.value = value;
        }
    }

    static int validated(int[] progress, int i) throws Invalid {
        if (i % 3 == 0) {
            progress[i] *= 3;
            throw new Invalid(i);
        }
        return i;
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
