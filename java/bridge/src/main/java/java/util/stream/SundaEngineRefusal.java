package java.util.stream;

/** A device cannot run some items, none of which has had an effect. It never reaches the user's code. */
final class SundaEngineRefusal extends RuntimeException {
    /** The program or its kernel is not compiled yet, and the caller would not wait. */
    static final SundaEngineRefusal NOT_READY = new SundaEngineRefusal("is still being compiled");
    static final SundaEngineRefusal UNSTEADY =
            new SundaEngineRefusal("reads volatiles or atomics while another thread keeps changing its data");
    /** Made in advance, as there may be no room for it when it is needed. */
    private static final SundaEngineRefusal NO_MEMORY = new SundaEngineRefusal("found too little memory to offload");

    private static final long serialVersionUID = 1;

    /** @param reason for the report */
    SundaEngineRefusal(String reason) {
        super(reason, null, false, false);
    }

    /** Any failure before commit, such as running out of memory, is only a reason to use the JVM. */
    static SundaEngineRefusal of(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            return NO_MEMORY;
        }
        return failure instanceof SundaEngineRefusal refusal ? refusal
                : new SundaEngineRefusal("could not be offloaded: ".concat(failure.toString()));
    }
}
