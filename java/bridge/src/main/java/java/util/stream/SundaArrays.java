package java.util.stream;

import java.lang.reflect.Array;
import java.util.List;

/** Arrays of a stream's values, whatever their shape. */
final class SundaArrays {
    /** The elements that one task compacts: enough to pay for the task. */
    private static final int BLOCK = 1 << 15;

    private SundaArrays() {
    }

    static Object allocate(StreamShape shape, long length) {
        if (length >= Nodes.MAX_ARRAY_SIZE) {
            throw new IllegalArgumentException(Nodes.BAD_SIZE);
        }
        return switch (shape) {
            case INT_VALUE -> new int[(int) length];
            case LONG_VALUE -> new long[(int) length];
            case DOUBLE_VALUE -> new double[(int) length];
            case REFERENCE -> new Object[(int) length];
        };
    }

    static Node<?> node(Object array) {
        if (array instanceof int[] ints) {
            return Nodes.node(ints);
        } else if (array instanceof long[] longs) {
            return Nodes.node(longs);
        } else if (array instanceof double[] doubles) {
            return Nodes.node(doubles);
        }
        return Nodes.node((Object[]) array);
    }

    static long totalLength(List<Object> arrays) {
        long length = 0;
        for (Object array : arrays) {
            length += Array.getLength(array);
        }
        return length;
    }

    /** Copies the arrays into the target, one after another. */
    static void concatenate(List<Object> arrays, Object target) {
        int[] starts = new int[arrays.size() + 1];
        for (int i = 0; i < arrays.size(); i++) {
            starts[i + 1] = starts[i] + Array.getLength(arrays.get(i));
        }
        new SundaRangeTask(0, arrays.size()) {
            @Override
            void run(long from, long to) {
                for (int i = (int) from; i < to; i++) {
                    System.arraycopy(arrays.get(i), 0, target, starts[i], starts[i + 1] - starts[i]);
                }
            }
        }.invokeAll();
    }

    /** Returns the marked elements, in order, in an array of their own. It overwrites the given one. */
    static Object compact(StreamShape shape, Object values, boolean[] marks) {
        int blocks = (marks.length + BLOCK - 1) / BLOCK;
        int[] starts = new int[blocks + 1];
        new SundaRangeTask(0, blocks) {
            @Override
            void run(long from, long to) {
                for (int block = (int) from; block < to; block++) {
                    int begin = block * BLOCK;
                    starts[block + 1] = pack(values, marks, begin, Math.min(begin + BLOCK, marks.length)) - begin;
                }
            }
        }.invokeAll();
        for (int block = 0; block < blocks; block++) {
            starts[block + 1] += starts[block];
        }
        Object result = allocate(shape, starts[blocks]);
        new SundaRangeTask(0, blocks) {
            @Override
            void run(long from, long to) {
                for (int block = (int) from; block < to; block++) {
                    System.arraycopy(values, block * BLOCK, result, starts[block], starts[block + 1] - starts[block]);
                }
            }
        }.invokeAll();
        return result;
    }

    /**
     * Moves the marked elements of [begin, end) to its front, and returns where they end. Every element is copied,
     * as a branch on the mark would often be mispredicted.
     */
    private static int pack(Object values, boolean[] marks, int begin, int end) {
        int next = begin;
        if (values instanceof int[] ints) {
            for (int i = begin; i < end; i++) {
                ints[next] = ints[i];
                next += marks[i] ? 1 : 0;
            }
        } else if (values instanceof long[] longs) {
            for (int i = begin; i < end; i++) {
                longs[next] = longs[i];
                next += marks[i] ? 1 : 0;
            }
        } else if (values instanceof double[] doubles) {
            for (int i = begin; i < end; i++) {
                doubles[next] = doubles[i];
                next += marks[i] ? 1 : 0;
            }
        } else {
            Object[] objects = (Object[]) values;
            for (int i = begin; i < end; i++) {
                objects[next] = objects[i];
                next += marks[i] ? 1 : 0;
            }
        }
        return next;
    }
}
