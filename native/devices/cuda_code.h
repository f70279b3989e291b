// Kernels that the driver has compiled and loaded.
#pragma once
#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "devices/cuda_driver.h"
#include "devices/device.h"

namespace sunda {

struct CudaCode final : DeviceCode {
  /// The context is current. Throws Refusal.
  CudaCode(cuda::Context context, const std::string& ptx, const char* entry);
  ~CudaCode() override;

  int resident_groups() const override { return warps; }

  cuda::Context context;
  cuda::Module module = nullptr;
  cuda::Function function = nullptr;
  int warps = 0;
  uint32_t stack_bytes = 0;
};

/// A kernel for small downloads, which are done 5 microseconds sooner than by the copy engine. It
/// is compiled once there have been enough of them to pay for that. Thread-safe.
class Courier {
 public:
  explicit Courier(cuda::Context context) : context_(context) {}

  /// Copies the bytes to pinned memory, and then sets `*signal` there to `value`. Does nothing, and
  /// returns false, if the copy engine should do it. The context is current.
  bool send(cuda::Stream stream, std::byte* host, const std::byte* device, size_t bytes,
            uint32_t* signal, uint32_t value);

 private:
  const cuda::Context context_;
  std::atomic<int> chances_ = 0;
  std::once_flag loaded_;
  std::unique_ptr<CudaCode> code_;
};

}  // namespace sunda
