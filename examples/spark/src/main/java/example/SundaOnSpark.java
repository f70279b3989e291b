package example;

import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import sunda.Sunda;

/** Turns Sunda on in an executor, on the GPU that Spark assigned. Copy this class into your own job. */
public final class SundaOnSpark {
    private static final String DEVICE = "sunda.device";
    /** The executor's own setting wins over Spark's assignment. */
    private static final boolean DEVICE_IS_SET = System.getProperty(DEVICE) != null;

    private static String installedOn;

    private SundaOnSpark() {
    }

    /**
     * Call this at the start of each task. Only an executor's first call does any work.
     *
     * @throws IllegalStateException if the task's GPU is not the one of this executor's first task
     */
    public static synchronized void install() {
        String device = DEVICE_IS_SET ? System.getProperty(DEVICE) : assignedDevice();
        if (installedOn == null) {
            System.setProperty(DEVICE, device);
            Sunda.install();
            installedOn = device;
        } else if (!installedOn.equals(device)) {
            throw new IllegalStateException("This task was assigned " + device + ", but its executor runs Sunda on "
                    + installedOn + ". Set spark.executor.resource.gpu.amount=1.");
        }
    }

    /** The value of {@code sunda.device} that offers Sunda the current task's GPU. */
    private static String assignedDevice() {
        ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
        return gpus == null ? "auto" : "auto:" + gpus.addresses()[0];
    }
}
