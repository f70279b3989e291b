package java.util.stream;

import java.util.function.Function;

/** Loads the jar's native libraries into the boot loader, where the bridge's native methods find them. */
final class SundaNative {
    private static volatile Function<String, String> unpacker;

    private SundaNative() {
    }

    /** Takes the agent's function from a library's name to its unpacked file. */
    static void unpackWith(Function<String, String> function) {
        unpacker = function;
    }

    /**
     * Unpacks and loads a library, such as {@code libsunda.so}. The first time on a machine, this is slow.
     *
     * @throws UnsatisfiedLinkError if that fails; the message says why
     */
    static void load(String name) {
        System.load(unpacker.apply(name));
    }
}
