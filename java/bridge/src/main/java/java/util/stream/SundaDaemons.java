package java.util.stream;

/** Threads of Sunda's own, which hold nothing of the thread that starts them. */
final class SundaDaemons {
    private SundaDaemons() {
    }

    /** Returns false if no thread can be had. {@code stackBytes} is 0 for the usual size. */
    static boolean start(Runnable work, String name, long stackBytes) {
        try {
            Thread thread = new Thread(null, work, name, stackBytes, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
            thread.start();
            return true;
        } catch (OutOfMemoryError | SecurityException e) {
            return false;
        }
    }
}
