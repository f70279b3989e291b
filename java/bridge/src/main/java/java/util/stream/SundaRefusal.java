package java.util.stream;

/** A pipeline cannot become a job, and none of it has run. The message completes "File.java:12 ...". */
final class SundaRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    SundaRefusal(String reason) {
        super(reason, null, false, false);
    }
}
