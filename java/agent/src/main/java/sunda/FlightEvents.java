package sunda;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** Turns the bridge's records into flight recorder events. It never starts the recorder, which is slow. */
final class FlightEvents implements Consumer<Supplier<Map<String, Object>>> {
    private final boolean hasRecorder = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    @Override
    public void accept(Supplier<Map<String, Object>> record) {
        if (hasRecorder && FlightRecorder.isInitialized()) {
            StreamEvent.emit(record);
        }
    }

    @Name("sunda.Stream")
    @Label("Parallel Stream")
    @Category("Sunda")
    @StackTrace(false)
    static final class StreamEvent extends Event {
        @Label("Site")
        String site;
        @Label("Device")
        String device;
        @Label("Items")
        long items;
        @Label("Items on the JVM")
        long jvmItems;
        @Label("Why on the JVM")
        String reason;
        @Label("Deoptimizations")
        long deoptimizations;
        @Label("Uploaded")
        @DataAmount
        long uploaded;
        @Label("Downloaded")
        @DataAmount
        long downloaded;
        @Label("Compile Time")
        @Timespan
        long compileTime;
        @Label("Kernel Time")
        @Timespan
        long kernelTime;
        @Label("Total Time")
        @Timespan
        long totalTime;

        static void emit(Supplier<Map<String, Object>> record) {
            StreamEvent event = new StreamEvent();
            if (event.isEnabled()) {
                event.fill(record.get());
                event.commit();
            }
        }

        private void fill(Map<String, Object> fields) {
            site = (String) fields.get("site");
            device = (String) fields.get("device");
            items = (Long) fields.get("items");
            jvmItems = (Long) fields.get("jvm_items");
            reason = (String) fields.get("reason");
            deoptimizations = (Long) fields.get("deoptimizations");
            uploaded = (Long) fields.get("uploaded_bytes");
            downloaded = (Long) fields.get("downloaded_bytes");
            compileTime = (Long) fields.get("compile_ns");
            kernelTime = (Long) fields.get("kernel_ns");
            totalTime = (Long) fields.get("total_ns");
        }
    }
}
