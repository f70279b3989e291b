#pragma once
#include <chrono>
#include <cstdint>
#include <string>

namespace sunda {

/// The `sunda.*` system properties that native code obeys.
struct Settings {
  bool trace = false;
  /// The cap on device memory in bytes; 0 for none.
  uint64_t device_memory = 0;
  /// The most memory that kernels and their copies take on the host. The bridge sets it.
  uint64_t host_memory = uint64_t{4} << 30;
  /// How long a stream waits for a kernel. The bridge sets it.
  std::chrono::milliseconds compile_timeout = std::chrono::hours(1);
  /// Where kernels are kept between runs; empty if they are not.
  std::string cache_folder;

  /// The `sunda.test.*` properties. Zero or empty means unset.
  struct Test {
    bool force_exits = false;
    bool by_iteration = false;  ///< `cpu` shares the loops of every kernel that it can.
    /// To measure what each is worth. Without guards a kernel is not safe.
    bool no_avx512 = false, no_guards = false;
    uint32_t records = 0;  ///< A cap on the room for exit records.
    uint64_t pool_bytes = 0;
    int lanes = 0;            ///< The host's vector width; 1 is scalar.
    std::string fault;        ///< The device call that `sim` makes fail.
    std::string dump_folder;  ///< Receives the IR, LLVM IR and PTX of each kernel.
  } test;
};

/// For the library's start-up and for tests, while no other thread can be reading.
inline Settings& mutable_settings() {
  // Never destroyed: daemon threads may still be compiling when the process exits.
  static auto* const instance = new Settings;
  return *instance;
}

inline const Settings& settings() { return mutable_settings(); }

}  // namespace sunda
