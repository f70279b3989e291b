package java.util.stream;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** The images of the last few rounds. Refreshing one costs far less than building it, as do pages that were used. */
final class SundaImageCache {
    /** Enough for two streams that each swap two grids. */
    private static final int MOST_IMAGES = 4;
    private static final long MOST_OLDER_BYTES = 1L << 30;
    /** The latest is last. */
    private static final List<SoftReference<SundaImage>> IDLE = new ArrayList<>();

    private SundaImageCache() {
    }

    /** Returns an image, if possible one that was built from these roots. The caller must release it. */
    static SundaImage lease(SundaEngineRoots roots) {
        SundaImage image = roots.program.needsArena ? take(roots) : null;
        return image != null ? image : new SundaImage();
    }

    static void release(SundaImage image) {
        if (image.retire()) {
            keep(image);
        }
    }

    private static synchronized SundaImage take(SundaEngineRoots roots) {
        int spare = IDLE.size() == MOST_IMAGES ? 0 : -1;
        for (int i = IDLE.size() - 1; i >= 0; i--) {
            SundaImage image = IDLE.get(i).get();
            if (image != null && image.hasRoots(roots)) {
                IDLE.remove(i);
                return image;
            }
            spare = image == null || image.isBlank() ? i : spare;
        }
        return spare < 0 ? null : IDLE.remove(spare).get();
    }

    private static synchronized void keep(SundaImage latest) {
        long olderBytes = 0;
        for (int i = IDLE.size() - 1; i >= 0; i--) {
            SundaImage image = IDLE.get(i).get();
            olderBytes += image == null ? 0 : image.capacity();
            if (image == null || IDLE.size() - i >= MOST_IMAGES || olderBytes > MOST_OLDER_BYTES) {
                IDLE.remove(i);
                if (image != null) {
                    image.free();
                }
            }
        }
        IDLE.add(new SoftReference<>(latest));
    }
}
