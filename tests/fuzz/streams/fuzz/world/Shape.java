package fuzz.world;

/** Receivers for interface, virtual and default methods. */
public interface Shape {
    int measure(int scale);

    default Shape grown(int amount) {
        return new Scaled(this, amount);
    }

    /** The constants' bodies are classes of their own. */
    enum Unit implements Shape {
        DOT, LINE {
            @Override
            public int measure(int scale) {
                return scale;
            }
        }, PLANE, SPACE;

        @Override
        public int measure(int scale) {
            return ordinal();
        }
    }

    record Square(int side) implements Shape {
        @Override
        public int measure(int scale) {
            return side * side * scale;
        }

        @Override
        public Shape grown(int amount) {
            return amount == 0 ? this : new Square(side + amount);
        }
    }

    record Scaled(Shape inner, int factor) implements Shape {
        @Override
        public int measure(int scale) {
            return inner.measure(scale + factor) + 1;
        }
    }

    class Ring implements Shape {
        final long radius;

        public Ring(long radius) {
            this.radius = radius;
        }

        @Override
        public int measure(int scale) {
            return (int) (radius >>> scale);
        }
    }

    final class Disc extends Ring {
        public Disc(long radius) {
            super(radius);
        }

        @Override
        public int measure(int scale) {
            return -super.measure(scale);
        }
    }
}
