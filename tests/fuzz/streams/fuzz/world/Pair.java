package fuzz.world;

/** An immutable object that may hold mutable ones. */
public record Pair(Vec vec, Cell cell, Object other) {
    public Pair with(Vec another) {
        return new Pair(another, cell, other);
    }
}
