package fuzz.world;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.BaseStream;

/**
 * The superclass of each program, with its data. Items only read the fields up to {@code names}. In the others, item
 * {@code i} owns element {@code i} and all that it reaches.
 */
public abstract class World {
    /** Every array has at least so many elements. */
    static final int LEAST_ROW = 4;
    private static final int[] SIZES = {40, 41, 48, 64, 64, 77, 96, 100, 128, 130, 170, 200, 256, 1100};

    public final transient Shared shared = new Shared();
    public transient boolean isParallel;
    public transient boolean stopsEarly;
    public transient int first;
    public transient int last;

    protected int size;
    protected int small;
    protected long large;
    protected double real;
    protected boolean[] booleans;
    protected byte[] bytes;
    protected short[] shorts;
    protected char[] chars;
    protected int[] ints;
    protected long[] longs;
    protected float[] floats;
    protected double[] doubles;
    protected int[][] jagged;
    protected final Vec zero = Vec.ZERO;
    protected Vec[] vecs;
    protected Shape[] shapes;
    protected Object[] things;
    protected String[] words;
    protected Node tree;
    protected final List<Integer> list = new ArrayList<>();
    protected final Map<Integer, String> names = new HashMap<>();

    protected boolean[] booleanOut;
    protected byte[] byteOut;
    protected short[] shortOut;
    protected char[] charOut;
    protected int[] intOut;
    protected long[] longOut;
    protected float[] floatOut;
    protected double[] doubleOut;
    /** In some worlds it is {@code intOut}. */
    protected int[] alias;
    /** Three elements for each item. */
    protected int[] triples;
    protected long[] hashes;
    protected int[][] rows;
    /** Square, and so compared by {@link #gridHashes}. */
    protected transient int[][] grid;
    protected Cell[] cells;
    protected Object[] objectOut;
    /** In some worlds it is an array of a subclass. */
    protected Shape[] shapeOut;
    protected AtomicLongArray ownLongs;
    protected final List<AtomicReference<Object>> ownReferences = new ArrayList<>();
    /** For item 3. */
    protected long single;

    /** Runs the program's stream over these items. */
    public abstract Object run(int from, int to);

    public void fill(long seed) {
        Values values = new Values(seed);
        size = SIZES[values.random.nextInt(SIZES.length)];
        first = values.random.nextBoolean() ? 0 : values.random.nextInt(8);
        last = values.random.nextBoolean() ? size : size - values.random.nextInt(8);
        small = values.random.nextInt(1, LEAST_ROW + 1);
        large = values.integer();
        real = values.real();
        fillPrimitives(values);
        fillObjects(values);
    }

    private void fillPrimitives(Values values) {
        booleans = new boolean[size];
        booleanOut = new boolean[size];
        bytes = new byte[size];
        byteOut = new byte[size];
        shorts = new short[size];
        shortOut = new short[size];
        chars = new char[size];
        charOut = new char[size];
        ints = new int[size];
        intOut = new int[size];
        longs = new long[size];
        longOut = new long[size];
        floats = new float[size];
        floatOut = new float[size];
        doubles = new double[size];
        doubleOut = new double[size];
        for (int k = 0; k < size; k++) {
            booleans[k] = booleanOut[size - 1 - k] = values.random.nextBoolean();
            bytes[k] = byteOut[size - 1 - k] = (byte) values.integer();
            shorts[k] = shortOut[size - 1 - k] = (short) values.integer();
            chars[k] = charOut[size - 1 - k] = (char) values.integer();
            ints[k] = intOut[size - 1 - k] = (int) values.integer();
            longs[k] = longOut[size - 1 - k] = values.integer();
            floats[k] = floatOut[size - 1 - k] = (float) values.real();
            doubles[k] = doubleOut[size - 1 - k] = values.real();
        }
        alias = values.random.nextBoolean() ? intOut : new int[size];
        triples = values.random.ints(3L * size).toArray();
        hashes = new long[size];
        ownLongs = new AtomicLongArray(longs);
    }

    private void fillObjects(Values values) {
        Arrays.setAll(rows = new int[size][], k -> values.row());
        Arrays.setAll(grid = new int[size][], k -> ints.clone());
        Arrays.setAll(jagged = new int[size][], k -> k % 5 == 4 ? jagged[k / 2] : values.row());
        Arrays.setAll(vecs = new Vec[size], k -> k % 7 == 6 ? vecs[k - 1] : values.vec());
        Arrays.setAll(shapes = new Shape[size], k -> values.shape());
        Arrays.setAll(things = new Object[size], k -> values.thing());
        Arrays.setAll(words = new String[size], k -> values.word());
        Arrays.setAll(cells = new Cell[size], values::cell);
        objectOut = new Object[size];
        shapeOut = values.random.nextInt(4) == 0 ? new Shape.Square[size] : new Shape[size];
        for (int k = 0; k < size; k++) {
            list.add(ints[k]);
            names.put(3 * k, words[k]);
            ownReferences.add(new AtomicReference<>());
            tree = k < 12 ? Node.insert(tree, ints[k]) : tree;
        }
    }

    public int[] gridHashes() {
        return Arrays.stream(grid).mapToInt(Arrays::hashCode).toArray();
    }

    protected <S extends BaseStream<?, S>> S inMode(S stream) {
        return isParallel ? stream.parallel() : stream;
    }

    /** What the contract promises about an exception. */
    public static String describe(Throwable thrown) {
        StackTraceElement top = thrown.getStackTrace()[0];
        return thrown.getClass().getName() + (thrown instanceof NullPointerException ? "" : ": " + thrown.getMessage())
                + " at " + top.getClassName() + "." + top.getMethodName() + ":" + top.getLineNumber();
    }

    protected static long mix(long hash, long value) {
        return (hash ^ hash >>> 29) * 0x9E3779B97F4A7C15L + value;
    }

    protected static long mix(long hash, double value) {
        return mix(hash, Double.doubleToLongBits(value));
    }

    protected static long mix(long hash, boolean value) {
        return mix(hash, value ? 1L : 2L);
    }

    protected static int weigh(Object object) {
        if (object instanceof Integer box) {
            return box;
        }
        if (object instanceof Number number) {
            return -number.intValue();
        }
        return object instanceof Shape shape ? shape.measure(2) : object instanceof int[] ints ? ints.length : 5;
    }

    protected static Vec walk(Vec first, Vec second, int steps) {
        return steps == 0 ? first : walk(second, steps == 2 ? new Vec(0, 0, steps) : first, steps - 1);
    }

    /** Keeps a string that a loop feeds back into itself short. */
    protected static String clip(String text) {
        return text.length() > 24 ? text.substring(0, 24) : text;
    }
}
