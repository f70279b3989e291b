package fuzz.world;

/** An immutable value of the kind that escape analysis should remove. */
public record Vec(double x, float y, int z) {
    public static final Vec ZERO = new Vec(0, 0, 0);

    public Vec plus(Vec other) {
        return new Vec(x + other.x, y + other.y, z + other.z);
    }

    public Vec scaled(int factor) {
        return factor == 1 ? this : factor == 0 ? ZERO : new Vec(x * factor, y * factor, z * factor);
    }

    public double dot(Vec other) {
        return x * other.x + y * other.y + z * other.z;
    }
}
