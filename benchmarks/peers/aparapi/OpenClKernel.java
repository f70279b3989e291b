import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;

/** A kernel that copies only what it is told to, and fails where Aparapi would quietly use a thread pool. */
abstract class OpenClKernel extends Kernel {
    /** Work-group sizes, as in the CUDA baselines. */
    static final int GROUP = 256;
    static final int SMALL_GROUP = 64;
    /** Work items of a reduction: enough to fill a GPU, and few enough to add up on the host. */
    static final int REDUCERS = 1 << 18;

    private static final OpenCLDevice DEVICE = OpenCLDevice.listDevices(null).stream()
            .max(Comparator.comparing(device -> device.getType() == Device.TYPE.GPU))
            .orElseThrow(() -> new IllegalStateException("there is no OpenCL device"));

    OpenClKernel() {
        setExplicit(true);
        // A range that names a device would retry a failed kernel for ever.
        KernelManager.instance().setPreferredDevices(this,
                new LinkedHashSet<>(List.of(DEVICE, JavaDevice.ALTERNATIVE_ALGORITHM)));
    }

    /** Runs whole groups, so the kernel must ignore the items from {@code items} on. */
    void launch(int items, int group, int passes) {
        execute(Range.create((items + group - 1) / group * group, group), passes);
    }

    @Override
    public boolean hasFallbackAlgorithm() {
        return true;
    }

    @Override
    public void executeFallbackAlgorithm(Range range, int pass) {
        throw new IllegalStateException("Aparapi could not run the kernel on " + DEVICE.getName());
    }
}
