// `cpu` and `sim`, which both run kernels on the host's workers.
#pragma once
#include <array>
#include <memory>
#include <span>

#include "device_code/abi.h"
#include "devices/device.h"

namespace sunda {

std::unique_ptr<Device> open_cpu();

/// A GPU's behaviour without a GPU. Its memory is separate and starts as junk, its queues run
/// commands as late or as early as they may, and its calls can be made to fail.
std::unique_ptr<Device> open_sim();

/// One group's own copy of a launch and its inputs, for the calling thread.
class HostGroup {
 public:
  explicit HostGroup(std::span<const int64_t> argument);

  abi::Launch& launch() { return launch_; }
  std::span<int64_t> inputs() { return inputs_; }
  /// `code` is a host device's. A thread with too little stack for it leaves the items to others.
  void run(const DeviceCode& code);

 private:
  abi::Launch launch_;
  std::array<int64_t, abi::kMaxInputs> inputs_;
};

}  // namespace sunda
