import java.math.BigInteger;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Hashing: lists the nonces for which the SHA-256 of a 48-byte header and the nonce starts with 12 zero bits. */
public class ProofOfWork extends Workload {
    private static final int ZERO_BITS = 12;
    private static final int[] INITIAL = fractionsOfRoots(8, 2);
    private static final int[] ROUND_CONSTANTS = fractionsOfRoots(64, 3);

    private final int nonces;
    private final int[] header = new SplittableRandom(26).ints(12).toArray();
    private int[] winners;

    ProofOfWork(boolean large) {
        nonces = large ? 30_000_000 : 400_000;
    }

    /** SHA-256's constants are the first 32 bits after the point in the roots of the first primes. */
    private static int[] fractionsOfRoots(int count, int degree) {
        return IntStream.iterate(2, n -> n + 1).filter(n -> BigInteger.valueOf(n).isProbablePrime(40)).limit(count)
                .map(prime -> (int) (long) (StrictMath.pow(prime, 1.0 / degree) * 0x1p32)).toArray();
    }

    @Override
    void reset() {
        winners = null;
    }

    @Override
    void run() {
        winners = IntStream.range(0, nonces).parallel()
                .filter(nonce -> Integer.numberOfLeadingZeros(sha256(header, nonce)[0]) >= ZERO_BITS)
                .toArray();
    }

    private static int[] sha256(int[] header, int nonce) {
        int[] w = new int[64];
        System.arraycopy(header, 0, w, 0, header.length);
        w[header.length] = nonce;
        w[header.length + 1] = 0x80000000;
        w[15] = 32 * (header.length + 1);
        for (int t = 16; t < 64; t++) {
            int s0 = Integer.rotateRight(w[t - 15], 7) ^ Integer.rotateRight(w[t - 15], 18) ^ w[t - 15] >>> 3;
            int s1 = Integer.rotateRight(w[t - 2], 17) ^ Integer.rotateRight(w[t - 2], 19) ^ w[t - 2] >>> 10;
            w[t] = w[t - 16] + s0 + w[t - 7] + s1;
        }
        return compress(INITIAL, w);
    }

    private static int[] compress(int[] state, int[] w) {
        int a = state[0], b = state[1], c = state[2], d = state[3];
        int e = state[4], f = state[5], g = state[6], h = state[7];
        for (int t = 0; t < 64; t++) {
            int s1 = Integer.rotateRight(e, 6) ^ Integer.rotateRight(e, 11) ^ Integer.rotateRight(e, 25);
            int s0 = Integer.rotateRight(a, 2) ^ Integer.rotateRight(a, 13) ^ Integer.rotateRight(a, 22);
            int t1 = h + s1 + (e & f ^ ~e & g) + ROUND_CONSTANTS[t] + w[t];
            int t2 = s0 + (a & b ^ a & c ^ b & c);
            h = g;
            g = f;
            f = e;
            e = d + t1;
            d = c;
            c = b;
            b = a;
            a = t1 + t2;
        }
        return new int[] {
            state[0] + a, state[1] + b, state[2] + c, state[3] + d,
            state[4] + e, state[5] + f, state[6] + g, state[7] + h,
        };
    }

    @Override
    void digest(Digest digest) {
        digest.add(winners);
    }

    public static void main(String[] args) {
        launch(args, ProofOfWork::new);
    }
}
