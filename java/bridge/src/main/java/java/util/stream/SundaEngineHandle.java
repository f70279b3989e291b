package java.util.stream;

import java.lang.ref.Cleaner;

/** Shares a native object until it is collected. Native methods take the handle, so that it outlives the call. */
final class SundaEngineHandle {
    /** Not the JDK's, as releasing a program waits for a kernel that is being compiled. */
    private static final Cleaner CLEANER = Cleaner.create();

    final long address;

    SundaEngineHandle(long address) {
        this.address = address;
        CLEANER.register(this, new Release(address));
    }

    private static native void release(long address);

    private static final class Release implements Runnable {
        private final long address;

        Release(long address) {
            this.address = address;
        }

        @Override
        public void run() {
            release(address);
        }
    }
}
