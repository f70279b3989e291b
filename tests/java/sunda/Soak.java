package sunda;

/** {@code make soak} runs some of the tests at a size that would be too slow for every change. */
final class Soak {
    private Soak() {
    }

    static int either(int quick, int soaking) {
        return Boolean.getBoolean("soak") ? soaking : quick;
    }
}
