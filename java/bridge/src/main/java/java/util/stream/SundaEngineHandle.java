package java.util.stream;

import jdk.internal.ref.CleanerFactory;

/** Shares a native object until it is collected. Native methods take the handle, so that it outlives the call. */
final class SundaEngineHandle {
    final long address;

    SundaEngineHandle(long address) {
        this.address = address;
        CleanerFactory.cleaner().register(this, new Release(address));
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
