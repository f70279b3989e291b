package java.util.stream;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** How the instances of one class lie in one program's arena. Native code builds it. */
final class SundaImageShape extends WeakReference<Class<?>> {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Slot[] NONE = {};
    private static final List<Class<?>> IMMUTABLE = List.of(String.class, Boolean.class, Byte.class, Character.class,
            Short.class, Integer.class, Long.class, Float.class, Double.class);

    final int id;
    /** For an array, of its header. */
    final int bytes;
    final long typeTests;
    /** The kind of an array's elements, or else {@link SundaImageKind#VOID}. */
    final int element;
    /** The kernel cannot tell copies of an instance apart. */
    final boolean mayBeCopied;
    /** Where an array's element 0 is in the Java heap, and the distance to the next. */
    final long heapBase;
    final int heapScale;

    Slot[] primitives = NONE;
    Slot[] references = NONE;
    /** Those of both that are written, but not atomically. */
    Slot[] written = NONE;
    Slot[] atomics = NONE;
    /** Those of {@link SundaImagePart} that its instances have. */
    int flags;
    /** Some search has met an instance twice. Threads may see this late. */
    boolean isShared;

    /** One field. */
    static final class Slot {
        final int kind;
        final int size;
        final int access;
        final long heapOffset;
        final int imageOffset;
        private final WeakReference<Class<?>> owner;

        Slot(int kind, int access, long heapOffset, int imageOffset, Class<?> owner) {
            this.kind = kind;
            this.size = SundaImageKind.size(kind);
            this.access = access;
            this.heapOffset = heapOffset;
            this.imageOffset = imageOffset;
            this.owner = owner == null ? null : new WeakReference<>(owner);
        }

        /** What holds this field of the object. For a static, its class, or null if that has been unloaded. */
        Object base(Object object) {
            return owner == null ? object : owner.get();
        }
    }

    /** @param type null for the pseudo-object that holds the static fields */
    SundaImageShape(Class<?> type, int id, int bytes, long typeTests, int element, boolean mayBeCopied) {
        super(type);
        this.id = id;
        this.bytes = bytes;
        this.typeTests = typeTests;
        this.element = element;
        this.mayBeCopied = mayBeCopied;
        this.heapBase = isArray() ? SundaImageKind.arrayBase(type) : 0;
        this.heapScale = isArray() ? UNSAFE.arrayIndexScale(type) : 0;
        this.flags = type != null && IMMUTABLE.contains(type) ? SundaImagePart.FROZEN : 0;
    }

    boolean isArray() {
        return element != SundaImageKind.VOID;
    }

    boolean isAlwaysLookedUp() {
        return !mayBeCopied || isShared;
    }

    /** For native code. Only a static field has an owner. */
    private void addField(int kind, int access, long heapOffset, int imageOffset, Class<?> owner) {
        Slot slot = new Slot(kind, access, heapOffset, imageOffset, owner);
        if (kind == SundaImageKind.REFERENCE) {
            references = with(references, slot);
            flags |= SundaImagePart.LINKS;
        } else {
            primitives = with(primitives, slot);
            flags |= SundaImagePart.VALUES;
        }
        if (access != SundaImageAccess.READ) {
            flags &= ~SundaImagePart.FROZEN;  // A string's cached hash.
        }
        if (SundaImageAccess.isAtomic(access)) {
            atomics = with(atomics, slot);
            flags |= SundaImagePart.ATOMIC;
        } else if (SundaImageAccess.isPlainlyWritten(access)) {
            written = with(written, slot);
            flags |= SundaImagePart.WRITTEN;
        }
    }

    private static Slot[] with(Slot[] slots, Slot last) {
        Slot[] longer = Arrays.copyOf(slots, slots.length + 1);
        longer[slots.length] = last;
        return longer;
    }
}
