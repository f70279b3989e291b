package java.util.stream;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A list to which many threads add at once, without locks. Whoever passes an index on must publish it safely. */
final class SundaImageDirectory<T> {
    private static final int FIRST_PAGE_SIZE = 8;

    private final AtomicInteger size = new AtomicInteger();
    /** Each is twice as long as the one before. */
    private final AtomicReferenceArray<Object[]> pages = new AtomicReferenceArray<>(Integer.SIZE);

    /** Returns its index. */
    int add(T element) {
        int index = size.getAndIncrement();
        int position = index + FIRST_PAGE_SIZE;
        int length = Integer.highestOneBit(position);
        if (pages.get(pageOf(position)) == null) {
            pages.compareAndSet(pageOf(position), null, new Object[length]);
        }
        pages.get(pageOf(position))[position - length] = element;
        return index;
    }

    @SuppressWarnings("unchecked")
    T get(int index) {
        int position = index + FIRST_PAGE_SIZE;
        Object[] page = pages.get(pageOf(position));
        return (T) page[position - page.length];
    }

    int size() {
        return size.get();
    }

    private static int pageOf(int position) {
        return Integer.numberOfLeadingZeros(position);
    }
}
