package java.util.stream;

import java.lang.reflect.Array;
import java.util.List;

/** Arrays of a stream's values, whatever their shape. */
final class SundaArrays {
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
}
