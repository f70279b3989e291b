#include "devices/device.h"

#include <fmt/format.h>

#include <charconv>

#include "devices/cuda_device.h"
#include "devices/host_device.h"
#include "support/refusal.h"
#include "support/settings.h"
#include "support/waiting.h"

namespace sunda {

void Queue::wait_for(Mark mark) {
  const Clock::time_point start = Clock::now();
  while (!reached(mark)) pause_between_polls(Clock::now() - start);
}

size_t Device::capped(size_t bytes) {
  const size_t cap = settings().device_memory;
  return cap == 0 ? bytes : std::min(bytes, cap);
}

std::unique_ptr<Device> open_device(const std::string& name) {
  if (name == "cpu") return open_cpu();
  if (name == "sim") return open_sim();
  if (name == "cuda") return open_cuda(0);
  if (const std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    uint16_t ordinal = 0;
    const char* last = name.data() + name.size();
    const auto [end, error] = std::from_chars(name.data() + prefix.size(), last, ordinal);
    if (error == std::errc() && end == last) return open_cuda(ordinal);
  }
  throw Refusal(fmt::format("the device {} is not one of cuda, cuda:N, cpu and sim", name));
}

std::vector<DeviceListing> list_devices() {
  std::vector<DeviceListing> listings;
  try {
    for (const std::string& description : describe_cuda_devices()) {
      listings.push_back({fmt::format("cuda:{}", listings.size()), true, description});
    }
  } catch (const Refusal& refusal) {
    listings.push_back({"cuda", false, refusal.what()});
  }
  for (const char* name : {"cpu", "sim"}) {
    listings.push_back({name, true, open_device(name)->traits().description});
  }
  return listings;
}

}  // namespace sunda
