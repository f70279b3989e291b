import java.util.Arrays;

/** Reads and writes {@code -Dcount} small objects with next to no arithmetic, so the time is that of moving them. */
public class SmallObjects extends Workload {
    static final class Particle {
        float position;
        float velocity;
    }

    private final Particle[] particles = new Particle[Integer.getInteger("count", 1_000_000)];

    SmallObjects() {
        Arrays.setAll(particles, i -> new Particle());
    }

    @Override
    void reset() {
        for (int i = 0; i < particles.length; i++) {
            particles[i].position = i % 1000;
            particles[i].velocity = 1 + i % 7;
        }
    }

    @Override
    void run() {
        Arrays.stream(particles).parallel().forEach(particle -> particle.position += 0.5f * particle.velocity);
    }

    @Override
    void digest(Digest digest) {
        for (Particle particle : particles) {
            digest.add(particle.position);
        }
    }

    public static void main(String[] args) {
        launch(args, large -> new SmallObjects());
    }
}
