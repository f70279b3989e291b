package fuzz.world;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Random data, with many of the values at which arithmetic changes its behaviour. */
final class Values {
    private static final long[] INTEGERS = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, -128, -129, 255, 32767, -32768,
        65535, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] REALS = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, 0.49999999999999994, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE,
        Float.MAX_VALUE, Float.MIN_NORMAL, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 0x1p52 + 1};
    private static final String[] WORDS =
        {"a", "stream", " Sunda ", "42", "-7", "caf\u00e9", "The quick brown fox", "\u20ac uro", "x\ud83d\ude00"};
    private static final int WIDE_WORDS = 2;

    final SplittableRandom random;
    private final int words;

    Values(long seed) {
        random = new SplittableRandom(seed);
        words = WORDS.length - (random.nextBoolean() ? WIDE_WORDS : 0);
    }

    long integer() {
        return switch (random.nextInt(3)) {
            case 0 -> INTEGERS[random.nextInt(INTEGERS.length)];
            case 1 -> random.nextInt(-20, 200);
            default -> random.nextLong();
        };
    }

    double real() {
        return switch (random.nextInt(4)) {
            case 0 -> REALS[random.nextInt(REALS.length)];
            case 1 -> Double.longBitsToDouble(random.nextLong());
            default -> random.nextDouble(-300, 300);
        };
    }

    int[] row() {
        int[] row = new int[random.nextInt(World.LEAST_ROW, 12)];
        Arrays.setAll(row, k -> (int) integer());
        return row;
    }

    String word() {
        return WORDS[random.nextInt(words)];
    }

    Vec vec() {
        return new Vec(real(), (float) real(), (int) integer());
    }

    Cell cell(int id) {
        Cell cell = random.nextInt(4) == 0 ? new Cell.Heavy(id, integer()) : new Cell(id);
        cell.intField = (int) integer();
        cell.doubleField = real();
        cell.data = row();
        cell.next = random.nextBoolean() ? null : new Cell(-id, random.nextBoolean() ? null : cell);
        return cell;
    }

    Shape shape() {
        return switch (random.nextInt(6)) {
            case 0 -> Shape.Unit.values()[random.nextInt(4)];
            case 1 -> new Shape.Scaled(shape(), random.nextInt(9));
            case 2 -> new Shape.Ring(integer());
            case 3 -> new Shape.Disc(integer());
            default -> new Shape.Square((int) integer());
        };
    }

    Object thing() {
        return switch (random.nextInt(7)) {
            case 0 -> null;
            case 1 -> word();
            case 2 -> Integer.valueOf((int) integer());
            case 3 -> Long.valueOf(integer());
            case 4 -> row();
            case 5 -> vec();
            default -> shape();
        };
    }
}
