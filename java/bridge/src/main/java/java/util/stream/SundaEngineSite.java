package java.util.stream;

/** Decides whether a site's calls become jobs. */
final class SundaEngineSite {
    boolean wants(long items) {
        return SundaSettings.get().isForced();
    }

    boolean times(long items) {
        return false;
    }

    void ranStock(long items, long nanos) {
    }

    String reason() {
        return "has no device to run on";
    }
}
