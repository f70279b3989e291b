package java.util.stream;

import java.util.stream.SundaImageShape.Slot;

/** Brings an image of an earlier round up to date, in parallel, if its objects are still linked as they were. */
final class SundaImageRefresh {
    /** Links, or words of the arena, that are worth waking another thread for. */
    private static final long LEAST_PARALLEL = 1 << 15;

    private final SundaImageBuilder image;
    private volatile boolean hasChanged;

    SundaImageRefresh(SundaImageBuilder image) {
        this.image = image;
    }

    /** False if the image must be built anew. */
    boolean run() {
        long words = image.size() / SundaImageArena.HANDLE_BYTES;
        if (!staticLinksHold()) {
            return false;
        }
        if (image.links.count + (image.hasValues ? words : 0) < LEAST_PARALLEL) {
            refresh(0, words, words);
        } else {
            new SundaRangeTask(0, words) {
                @Override
                void run(long from, long to) {
                    refresh(from, to, words);
                }
            }.invokeAll();
        }
        return !hasChanged;
    }

    private boolean staticLinksHold() {
        for (Slot slot : image.shape(0).references) {
            if (!image.staticLinkHolds(slot)) {
                return false;
            }
        }
        return true;
    }

    /** Deals with the objects that start at these words of the arena, and with a like share of the links. */
    private void refresh(long from, long to, long words) {
        double linksPerWord = (double) image.links.count / words;
        long lastLink = to == words ? image.links.count : (long) (to * linksPerWord);
        if (hasChanged || !image.links.hold(image.objects, (long) (from * linksPerWord), lastLink)) {
            hasChanged = true;
            return;
        }
        SundaImageObjects objects = image.objects;
        for (int number = objects.numberAt(from);
                image.hasValues && number < objects.count && objects.handle(number) < to; number++) {
            if (objects.handle(number) >= from) {
                image.copyValues(number);
            }
        }
    }
}
