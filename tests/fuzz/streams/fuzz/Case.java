package fuzz;

import java.io.Serializable;
import java.util.Map;

/** A compiled program: its class files by name, and the seed of its data. */
record Case(long seed, Map<String, byte[]> classes) implements Serializable {
    /** Loads the program afresh, with none of its classes initialised. */
    Class<?> load() throws ClassNotFoundException {
        return new ClassLoader(Case.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = classes.get(name);
                return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
            }
        }.loadClass(packageOf(seed) + ".Program");
    }

    static String packageOf(long seed) {
        return "seed" + seed;
    }
}
