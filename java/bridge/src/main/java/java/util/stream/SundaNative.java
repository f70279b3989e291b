package java.util.stream;

import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Loads the jar's native libraries into the boot loader, where the bridge's native methods find them. */
final class SundaNative implements Consumer<String> {
    private static volatile BiConsumer<String, Consumer<String>> unpacker;

    private SundaNative() {
    }

    /** Takes the agent's function that unpacks a named library, and offers its files until one of them loads. */
    static void unpackWith(BiConsumer<String, Consumer<String>> function) {
        unpacker = function;
    }

    /**
     * Unpacks and loads a library, such as {@code libsunda.so}. The first time on a machine, this is slow.
     *
     * @throws UnsatisfiedLinkError if that fails; the message says why
     */
    static void load(String name) {
        unpacker.accept(name, new SundaNative());
    }

    @Override
    public void accept(String file) {
        System.load(file);
    }
}
