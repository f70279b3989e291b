package java.util.stream;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Set;
import java.util.Spliterator;

/**
 * Gives indices to the JDK's sets, maps and queues, by copying their elements into an array. The spliterator of a set
 * or a map must be unused, as it does not count the elements that it has given.
 */
final class SundaSnapshot {
    /** These have no spliterator of their own, and their iterators run none of the user's code. */
    private static final Set<String> ITERATED = Set.of("java.util.LinkedHashSet",
            "java.util.LinkedHashMap$LinkedKeySet", "java.util.LinkedHashMap$LinkedValues",
            "java.util.LinkedHashMap$LinkedEntrySet", "java.util.ImmutableCollections$SetN");

    private SundaSnapshot() {
    }

    /** For a {@code Spliterators.IteratorSpliterator}. */
    static boolean iteratesOverJdkCollection(Spliterator<?> elements) {
        Collection<?> collection = SundaFields.read(elements, "collection");
        return collection != null && ITERATED.contains(collection.getClass().getName())
                && SundaFields.read(elements, "it") == null;
    }

    /** @param binding the field that is negative until the spliterator is first used */
    static boolean coversWholeMap(Spliterator<?> elements, String binding) {
        return (Integer) SundaFields.of(elements.getClass().getSuperclass()).get(elements, binding) < 0;
    }

    /** Uses up the spliterator, in the caller's pool. */
    static <T> Object[] take(Spliterator<T> elements, long size) {
        PipelineHelper<T> head = new ReferencePipeline.Head<T, T>(elements, StreamOpFlag.fromCharacteristics(elements),
                true);
        Object[] all = Nodes.collect(head, elements, true, Nodes.castingArray()).asArray(Nodes.castingArray());
        if (all.length != size) {
            throw new ConcurrentModificationException();
        }
        return all;
    }
}
