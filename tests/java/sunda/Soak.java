package sunda;

/** {@code make soak} runs some of the tests at a size that would be too slow for every change. */
final class Soak {
    static final boolean IS_ON = Boolean.getBoolean("soak");

    private Soak() {
    }

    static int either(int quick, int soaking) {
        return IS_ON ? soaking : quick;
    }
}
