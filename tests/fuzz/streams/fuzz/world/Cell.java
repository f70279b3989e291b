package fuzz.world;

/** A mutable object with a field of each type. Only one item uses each. */
public class Cell implements Cloneable {
    public boolean booleanField;
    public byte byteField;
    public short shortField;
    public char charField;
    public int intField;
    public long longField;
    public float floatField;
    public double doubleField;
    public volatile int volatileField;
    public Object object;
    public Vec vec = Vec.ZERO;
    public Cell next;
    public int[] data;
    public final int id;

    public Cell(int id) {
        this.id = id;
    }

    public Cell(int id, Cell next) {
        this(id);
        this.next = next;
    }

    /** Its check comes after an effect, so an exit must finish a constructor. */
    public Cell(Cell owner, int divisor) {
        owner.next = this;
        id = 1000 / divisor;
    }

    public int bump(int amount) {
        return intField += amount;
    }

    public Cell nextOrThis() {
        return next == null ? this : next;
    }

    public Cell copy() {
        try {
            return (Cell) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Adds a field and overrides a method. */
    public static final class Heavy extends Cell {
        public long weight;

        public Heavy(int id, long weight) {
            super(id);
            this.weight = weight;
        }

        @Override
        public int bump(int amount) {
            weight ^= amount;
            return super.bump(amount) + (int) weight;
        }
    }
}
