package fuzz.world;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** What all items update. Each atomic gets one kind of update, whose order does not matter. */
public final class Shared {
    public final AtomicInteger count = new AtomicInteger();
    public final AtomicInteger most = new AtomicInteger();
    public final AtomicLong total = new AtomicLong();
    public final AtomicLong bits = new AtomicLong();
    public final LongAccumulator least = new LongAccumulator(Math::min, 0);
    public final LongAdder adder = new LongAdder();
    public final AtomicIntegerArray histogram = new AtomicIntegerArray(8);
    public final AtomicLongArray sums = new AtomicLongArray(8);
}
