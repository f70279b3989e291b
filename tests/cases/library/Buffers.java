import java.awt.Color;
import java.awt.image.BufferedImage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Images, buffers and handles, which wrap arrays and fields. */
public class Buffers {
    static final int N = 2_000;

    public static void main(String[] args) {
        System.setProperty("java.awt.headless", "true");
        byte[] bytes = new byte[N + 8];
        new Random(1).nextBytes(bytes);
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        DoubleBuffer doubles = DoubleBuffer.allocate(N);
        int[] histogram = new int[16];
        Buffers counter = new Buffers();
        BufferedImage image = new BufferedImage(50, N / 50, BufferedImage.TYPE_INT_RGB);
        BufferedImage photo = new BufferedImage(50, N / 50, BufferedImage.TYPE_3BYTE_BGR);
        photo.setRGB(7, 9, 0x123456);
        run("bytes", i -> (long) LONGS.get(bytes, i) + buffer.getInt(i) + buffer.getChar(i + 1));
        run("doubles", i -> (long) doubles.put(i, i * 1.5).get(i));
        run("handles", i -> {
            INTS.getAndAdd(histogram, bytes[i] & 15, 1);
            COUNT.incrementAndGet(counter);
            return i;
        });
        run("draw", i -> {
            image.setRGB(i % 50, i / 50, Color.HSBtoRGB(i / 2000f, 1, 1));
            return i;
        });
        run("pixels", i -> image.getRGB(i % 50, i / 50) + new Color(photo.getRGB(i % 50, i / 50)).getGreen());
        System.out.println(Arrays.toString(histogram) + " " + counter.count);
    }

    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    static final AtomicIntegerFieldUpdater<Buffers> COUNT = AtomicIntegerFieldUpdater.newUpdater(Buffers.class, "count");

    volatile int count;

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
