import java.util.Arrays;
import java.util.stream.IntStream;

/** Each item compares its own row with many others. Kernels keep a copy of a short row, and must notice any other. */
public class RepeatedRows {
    static final int ITEMS = 6000;

    public static void main(String[] args) {
        float[][] centres = rows(9, 300);
        for (int length : new int[] {0, 7, 256}) nearest(rows(ITEMS, length), centres);
        float[][] ragged = rows(ITEMS, 20);
        ragged[5990] = null;
        nearest(ragged, centres);
        nearest(rows(ITEMS, 257), centres);

        float[][] changing = rows(ITEMS, 12);
        IntStream.range(0, ITEMS).parallel().forEach(i -> {
            for (float[] centre : centres) changing[i][3] = distance(changing[i], centre) % 5;
        });
        System.out.println(Arrays.deepHashCode(changing));

        short[] flat = new short[ITEMS * 5];
        for (int i = 0; i < flat.length; i++) flat[i] = (short) (i * 7919);
        System.out.println(IntStream.range(0, ITEMS).parallel().mapToLong(i -> {
            long hash = 0;
            for (int other = 0; other < 40; other++) {
                for (int k = 1; k < 5; k++) hash = hash * 3 + flat[i * 5 + k] * flat[other * 5 + k];
            }
            return hash;
        }).sum());
    }

    static float[][] rows(int count, int length) {
        float[][] rows = new float[count][length];
        for (int i = 0; i < count * length; i++) rows[i / length][i % length] = i * 31 % 17;
        return rows;
    }

    static void nearest(float[][] points, float[][] centres) {
        int[] choices = new int[points.length];
        IntStream.range(0, points.length).parallel().forEach(i -> {
            float[] point = points[i];
            float least = Float.MAX_VALUE;
            try {
                for (int c = 0; c < centres.length; c++) {
                    float distance = distance(point, centres[c]);
                    if (distance < least) {
                        least = distance;
                        choices[i] = c;
                    }
                }
            } catch (NullPointerException e) {
                choices[i] = -1;
            }
        });
        System.out.println(Arrays.hashCode(choices));
    }

    static float distance(float[] a, float[] b) {
        float sum = 0;
        for (int k = 0; k < a.length; k++) sum += (a[k] - b[k]) * (a[k] - b[k]);
        return sum;
    }
}
