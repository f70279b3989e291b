import com.google.common.collect.ImmutableMap;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import com.google.common.math.DoubleMath;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import com.google.common.math.Stats;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.UnsignedLongs;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Lambdas that call Guava's hashing and math. */
public class Guava {
    static final int N = 2_000;

    public static void main(String[] args) {
        byte[] data = "The quick brown fox jumps over the lazy dog, and then over the fence.".getBytes(StandardCharsets.UTF_8);
        BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), 500);
        for (int k = 0; k < 500; k++) filter.put(k * 3);
        ImmutableMap<Integer, String> names = ImmutableMap.of(1, "one", 2, "two", 30, "thirty");
        run("murmur 32", i -> Hashing.murmur3_32_fixed().hashInt(i).asInt()
                + Hashing.murmur3_32_fixed().hashString("key" + i, StandardCharsets.UTF_8).asInt());
        run("murmur 128", i -> Hashing.murmur3_128().newHasher().putLong(i).putBytes(data, 0, i % 60).hash().asLong());
        run("sip", i -> Hashing.sipHash24().hashLong(i).asLong());
        run("fingerprint", i -> Hashing.farmHashFingerprint64().hashBytes(data, i % 3, i % 66).asLong());
        run("consistent", i -> Hashing.consistentHash(i * 7919L, 100));
        run("bloom", i -> filter.mightContain(i) ? 1 : 0);
        run("integers", i -> IntMath.gcd(i, 360) + IntMath.sqrt(i, RoundingMode.CEILING) + IntMath.pow(i, 3)
                + LongMath.log10(i + 1, RoundingMode.HALF_UP) + LongMath.binomial(i % 50 + 3, 3)
                + LongMath.saturatedMultiply(i, 1L << 55));
        run("primes", i -> LongMath.isPrime(4_000_000_001L + 2L * i) ? 1 : 0);
        run("doubles", i -> DoubleMath.roundToLong(i / 4.0, RoundingMode.HALF_EVEN)
                + DoubleMath.log2(i + 1.0, RoundingMode.FLOOR) + bits(Stats.of(i, 2, 7).populationVariance()));
        run("primitives", i -> Ints.max(i, 5, 77) + UnsignedLongs.remainder(-i, 1000) + Longs.toByteArray(i)[7]
                + names.getOrDefault(i % 40, "").length());
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}
