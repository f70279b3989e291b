#pragma once
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace sunda {

/// Makes a call of `sim` fail, as `sunda.test.fault` says. Thread-safe.
///
/// "CALL" fails the first such call and "CALL:N" the Nth, where CALL is allocate, load, upload,
/// download, clear, launch, wait or any. With a "+" at the end the device is lost, and every
/// later call fails too.
class Faults {
 public:
  /// An empty setting makes nothing fail. Throws Refusal for a bad one.
  explicit Faults(std::string_view setting);

  /// Throws Refusal if this is a call to fail.
  void check(std::string_view call);

 private:
  std::string call_;
  bool loses_device_ = false;
  /// Matching calls until the fault, which is at 1.
  std::atomic<int64_t> countdown_ = 1;
};

}  // namespace sunda
