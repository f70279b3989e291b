// NVIDIA GPUs. Both functions throw Refusal.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "devices/device.h"

namespace sunda {

/// One description for each GPU, of which there is at least one.
std::vector<std::string> describe_cuda_devices();

std::unique_ptr<Device> open_cuda(int ordinal);

}  // namespace sunda
