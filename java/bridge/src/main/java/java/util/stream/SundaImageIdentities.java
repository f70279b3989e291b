package java.util.stream;

import java.util.concurrent.atomic.AtomicReferenceArray;
import jdk.internal.misc.Unsafe;

/**
 * Finds an object's number while many threads search. It is cut into stripes, each of which grows on its own. Only
 * adding takes a stripe's lock: a table that has been outgrown stays readable.
 */
final class SundaImageIdentities {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int STRIPE_BITS = 8;
    private static final int LEAST_SLOTS = 8;

    private final SundaImageDirectory<SundaImagePart> parts;
    private final SundaImageSlabs memory;
    private final AtomicReferenceArray<Stripe> stripes = new AtomicReferenceArray<>(1 << STRIPE_BITS);
    private final int firstSlots;

    private static final class Stripe {
        static final long IS_LOCKED = UNSAFE.objectFieldOffset(Stripe.class, "isLocked");

        /** Unlocking takes no call, so it cannot run out of stack. */
        volatile int isLocked;
        /** A mask, and then slots that are at most half full. A slot is 0, or an object's hash and its number. */
        volatile long table;
        int count;
    }

    SundaImageIdentities(SundaImageDirectory<SundaImagePart> parts, SundaImageSlabs memory, int expected) {
        this.parts = parts;
        this.memory = memory;
        firstSlots = Math.max(LEAST_SLOTS, 4 * Integer.highestOneBit(expected + expected / 4 >>> STRIPE_BITS));
    }

    /** Spreads the hash over its top bits, which choose the stripe. */
    static int hash(Object object) {
        return System.identityHashCode(object) * 0x9E3779B9;
    }

    /** Reads the first slot that each look-up will. The result means nothing. */
    long touch(int[] hashes, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            long table = stripeOf(hashes[i]).table;
            sum += UNSAFE.getLong(slotAt(table, hashes[i] & maskOf(table)));
        }
        return sum;
    }

    /** Returns the object's number. If it had none, that is the one offered, under which its part must hold it. */
    int intern(Object object, int hash, int offered) {
        Stripe stripe = stripeOf(hash);
        int number = (int) UNSAFE.getLong(slotOf(stripe.table, object, hash));
        if (number != 0 && isNumberOf(number, object)) {
            return number;
        }
        for (int spins = 1; stripe.isLocked != 0 || !UNSAFE.compareAndSetInt(stripe, Stripe.IS_LOCKED, 0, 1); spins++) {
            SundaImageCrew.pause(spins);
        }
        try {
            return add(stripe, object, hash, offered);
        } finally {
            stripe.isLocked = 0;
        }
    }

    private int add(Stripe stripe, Object object, int hash, int offered) {
        if (2 * stripe.count > maskOf(stripe.table)) {
            grow(stripe);
        }
        long slot = slotOf(stripe.table, object, hash);
        if (UNSAFE.getLong(slot) == 0) {
            UNSAFE.putLongRelease(null, slot, (long) hash << Integer.SIZE | Integer.toUnsignedLong(offered));
            stripe.count++;
        }
        return (int) UNSAFE.getLong(slot);
    }

    private Stripe stripeOf(int hash) {
        int index = hash >>> Integer.SIZE - STRIPE_BITS;
        if (stripes.get(index) == null) {
            Stripe stripe = new Stripe();
            stripe.table = newTable(firstSlots);
            stripes.compareAndSet(index, null, stripe);
        }
        return stripes.get(index);
    }

    /** The address of the object's slot, or of one that was empty. */
    private long slotOf(long table, Object object, int hash) {
        int mask = maskOf(table);
        for (int index = hash; ; index++) {
            long slot = slotAt(table, index & mask);
            long entry = UNSAFE.getLongAcquire(null, slot);
            if (entry == 0 || (int) (entry >>> Integer.SIZE) == hash && isNumberOf((int) entry, object)) {
                return slot;
            }
        }
    }

    private boolean isNumberOf(int number, Object object) {
        UNSAFE.loadFence();
        return parts.get(SundaImagePart.partOf(number)).objects[SundaImagePart.indexOf(number)] == object;
    }

    private void grow(Stripe stripe) {
        int slots = maskOf(stripe.table) + 1;
        long larger = newTable(4 * slots);
        for (int old = 0; old < slots; old++) {
            long entry = UNSAFE.getLong(slotAt(stripe.table, old));
            if (entry != 0) {
                int index = (int) (entry >>> Integer.SIZE);
                while (UNSAFE.getLong(slotAt(larger, index & maskOf(larger))) != 0) {
                    index++;
                }
                UNSAFE.putLong(slotAt(larger, index & maskOf(larger)), entry);
            }
        }
        stripe.table = larger;
    }

    private long newTable(int slots) {
        long table = memory.take(slotAt(0, slots));
        UNSAFE.putInt(table, slots - 1);
        for (int index = 0; index < slots; index++) {
            UNSAFE.putLong(slotAt(table, index), 0);
        }
        return table;
    }

    private static int maskOf(long table) {
        return UNSAFE.getInt(table);
    }

    private static long slotAt(long table, int index) {
        return table + Long.BYTES * (1L + index);
    }
}
