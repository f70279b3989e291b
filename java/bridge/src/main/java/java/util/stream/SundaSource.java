package java.util.stream;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Spliterator;
import java.util.TreeMap;

/** Elements that can be read by index: a range, or a part of an array, which may be a list's or a snapshot. */
final class SundaSource {
    /** Indices stay this far from the ends of {@code long}, so that nothing overflows on its way past the last. */
    private static final long LARGEST_INDEX = 1L << 62;

    private static final ClassValue<Kind> KINDS = new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
            return switch (type.getName()) {
                case "java.util.stream.Streams$RangeIntSpliterator" -> Kind.INT_RANGE;
                case "java.util.stream.Streams$RangeLongSpliterator" -> Kind.LONG_RANGE;
                case "java.util.Spliterators$IntArraySpliterator", "java.util.Spliterators$LongArraySpliterator",
                        "java.util.Spliterators$DoubleArraySpliterator", "java.lang.StringLatin1$CharsSpliterator",
                        "java.util.Spliterators$ArraySpliterator" -> Kind.ARRAY;
                case "java.util.ArrayList$ArrayListSpliterator", "java.util.ArrayList$SubList$2" -> Kind.ARRAY_LIST;
                case "java.util.Vector$VectorSpliterator" -> Kind.VECTOR;
                case "java.util.AbstractList$RandomAccessSpliterator" -> Kind.OTHER_LIST;
                case "java.util.HashMap$KeySpliterator", "java.util.HashMap$ValueSpliterator",
                        "java.util.HashMap$EntrySpliterator" -> Kind.HASH_MAP;
                case "java.util.TreeMap$KeySpliterator", "java.util.TreeMap$ValueSpliterator",
                        "java.util.TreeMap$EntrySpliterator" -> Kind.TREE_MAP;
                case "java.util.LinkedList$LLSpliterator", "java.util.ArrayDeque$DeqSpliterator" -> Kind.QUEUE;
                case "java.util.Spliterators$IteratorSpliterator" -> Kind.ITERATOR;
                default -> Kind.UNSUPPORTED;
            };
        }
    };

    private enum Kind {
        INT_RANGE, LONG_RANGE, ARRAY, ARRAY_LIST, VECTOR, OTHER_LIST, HASH_MAP, TREE_MAP, QUEUE, ITERATOR, UNSUPPORTED;

        boolean needsSnapshot() {
            return this == HASH_MAP || this == TREE_MAP || this == QUEUE || this == ITERATOR;
        }
    }

    /** The index of the first item. */
    final long begin;
    final long size;

    private final Kind kind;
    /** At first a spliterator, if there is to be a snapshot: that must count towards the stream's time. */
    private Object array;
    /** A range's elements less its indices. */
    private final long shift;
    private final Watch watch;

    private SundaSource(Kind kind, Object array, long first, long size, Watch watch) {
        boolean extreme = first < -LARGEST_INDEX || first > LARGEST_INDEX - size;
        this.kind = kind;
        this.array = array;
        this.shift = extreme ? first : 0;
        this.begin = first - shift;
        this.size = size;
        this.watch = watch;
    }

    /** A quick test. {@link #of} may still refuse. */
    static boolean isSupported(Spliterator<?> elements) {
        Kind kind = KINDS.get(elements.getClass());
        return switch (kind) {
            case ITERATOR -> SundaSnapshot.iteratesOverJdkCollection(elements);
            case HASH_MAP -> SundaSnapshot.coversWholeMap(elements, "fence");
            case TREE_MAP -> SundaSnapshot.coversWholeMap(elements, "est");
            default -> kind != Kind.UNSUPPORTED;
        };
    }

    /** Reads a supported spliterator without advancing it. */
    static SundaSource of(Spliterator<?> elements) {
        long size = elements.estimateSize();  // This also binds a list's spliterator.
        Kind kind = KINDS.get(elements.getClass());
        if (kind == Kind.INT_RANGE || kind == Kind.LONG_RANGE) {
            return new SundaSource(kind, null, SundaFields.<Number>read(elements, "from").longValue(), size, null);
        }
        if (kind.needsSnapshot()) {
            Watch watch = kind == Kind.HASH_MAP ? Watch.ofMap(elements, HashMap.class, "map")
                    : kind == Kind.TREE_MAP ? Watch.ofMap(elements, TreeMap.class, "tree") : null;
            return new SundaSource(kind, elements, 0, size, watch);
        }
        int first = SundaFields.read(elements, "index");
        if (kind == Kind.ARRAY) {
            return new SundaSource(kind, SundaFields.read(elements, "array"), first, size, null);
        }
        List<?> list = SundaFields.read(elements, kind == Kind.OTHER_LIST ? "list" : "this$0");
        Watch watch = list instanceof AbstractList<?> modifiable
                ? new Watch(root(modifiable), AbstractList.class, SundaFields.read(elements, "expectedModCount"))
                : null;
        if (watch != null && watch.isModified()) {
            throw new SundaRefusal("reads a list that has been modified");
        }
        Object array = switch (kind) {
            case ARRAY_LIST -> SundaFields.of(ArrayList.class).get(watch.collection, "elementData");
            case VECTOR -> SundaFields.read(elements, "array");
            default -> elementsOf(list);
        };
        return new SundaSource(kind, array, first, size, watch);
    }

    /** The list of which this one is a view, or else this one. */
    private static AbstractList<?> root(AbstractList<?> list) {
        return switch (list.getClass().getName()) {
            case "java.util.ArrayList$SubList" -> SundaFields.read(list, "root");
            case "java.util.AbstractList$RandomAccessSubList" ->
                (AbstractList<?>) SundaFields.of(list.getClass().getSuperclass()).get(list, "root");
            default -> list;
        };
    }

    /** Only the JDK's own lists can be read ahead: another's {@code get} is a part of each item. */
    private static Object[] elementsOf(List<?> list) {
        String name = list.getClass().getName();
        if ("java.util.ImmutableCollections$ListN".equals(name)) {
            return SundaFields.read(list, "elements");
        }
        if (list instanceof AbstractList<?> view) {
            name = root(view).getClass().getName();
        }
        if (!name.startsWith("java.util.")) {
            throw new SundaRefusal("reads a " + name + ", which is not backed by an array");
        }
        return list.toArray();
    }

    /** The items from an offset on. A small part of an array of objects is copied, to keep the rest off the device. */
    SundaSource part(long offset, long count) {
        if (kind.needsSnapshot() && array instanceof Spliterator<?> elements) {
            array = SundaSnapshot.take(elements, size);
        }
        long first = shift + begin + offset;
        if (array instanceof Object[] objects && count < objects.length / 2) {
            Object[] copy = Arrays.copyOfRange(objects, (int) first, (int) (first + count));
            return new SundaSource(kind, copy, 0, count, watch);
        }
        return new SundaSource(kind, array, first, count, watch);
    }

    SundaJob job(SundaSite site, PipelineHelper<Object> stages, SundaLane prototype) {
        if (array instanceof int[] ints) {
            return new SundaJobs.IntArray(site, stages, prototype, ints);
        } else if (array instanceof long[] longs) {
            return new SundaJobs.LongArray(site, stages, prototype, longs);
        } else if (array instanceof double[] doubles) {
            return new SundaJobs.DoubleArray(site, stages, prototype, doubles);
        } else if (array instanceof byte[] text) {
            return new SundaJobs.Latin1Text(site, stages, prototype, text);
        } else if (array instanceof Object[] objects) {
            return new SundaJobs.ObjectArray(site, stages, prototype, objects);
        } else if (kind == Kind.INT_RANGE) {
            return new SundaJobs.IntRange(site, stages, prototype);
        }
        return shift == 0 ? new SundaJobs.LongRange(site, stages, prototype)
                : new SundaJobs.ShiftedLongRange(site, stages, prototype, shift);
    }

    /** The check that a collection's spliterator makes after its items. */
    void checkUnmodified() {
        if (watch != null && watch.isModified()) {
            throw new ConcurrentModificationException();
        }
    }

    private record Watch(Object collection, Class<?> counter, int modCount) {
        static Watch ofMap(Spliterator<?> elements, Class<?> counter, String mapField) {
            SundaFields fields = SundaFields.of(elements.getClass().getSuperclass());
            return new Watch(fields.get(elements, mapField), counter,
                    (Integer) fields.get(elements, "expectedModCount"));
        }

        boolean isModified() {
            return (Integer) SundaFields.of(counter).get(collection, "modCount") != modCount;
        }
    }
}
