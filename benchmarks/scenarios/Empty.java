/** A program and an agent that do nothing, to time start-up with. */
public final class Empty {
    private Empty() {
    }

    public static void premain(String options) {
    }

    public static void main(String[] args) {
    }
}
