// What a device must do. Every call may throw Refusal, and a failure may show only in a later one.
#pragma once
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "codegen/kernel.h"
#include "devices/block_pool.h"
#include "support/workers.h"

namespace sunda {

class DeviceCode {
 public:
  virtual ~DeviceCode() = default;

  /// How many groups the device can run at once. 0 means one for each of the host's workers.
  virtual int resident_groups() const = 0;
  /// False if a group would run on the calling thread's stack, and overflow it.
  virtual bool fits_this_thread() const { return true; }
};

/// Runs its commands in order, some time after they are given, and alongside other queues'.
/// Host addresses are in blocks of `Device::staging`. One thread uses a queue at a time.
class Queue {
 public:
  /// A point in a queue's commands. It is valid as long as the lease.
  using Mark = int;

  virtual ~Queue() = default;

  virtual void upload(std::byte* device, const std::byte* host, size_t bytes) = 0;
  virtual void download(std::byte* host, const std::byte* device, size_t bytes) = 0;
  virtual void clear(std::byte* device, size_t bytes) = 0;
  /// `argument` is an `abi::Launch` and its inputs; the device sets `stack_bytes`. A device without
  /// threads of its own runs the groups on `workers`.
  virtual void launch(const DeviceCode& code, int groups, std::span<const int64_t> argument,
                      Workers& workers) = 0;

  virtual Mark mark(bool timed) = 0;
  virtual bool reached(Mark mark) = 0;
  void wait_for(Mark mark);
  /// Holds back later commands until `other` has reached `mark`.
  virtual void await(Queue& other, Mark mark) = 0;
  /// The time from a mark of `other` to one of this queue. Both are timed, and were reached.
  virtual std::chrono::nanoseconds since(Queue& other, Mark from, Mark to) = 0;
};

/// Thread-safe.
class Device {
 public:
  /// Its end waits until no command can touch memory any more; those not begun may never run.
  using QueueLease = std::unique_ptr<Queue, std::function<void(Queue*)>>;

  struct Traits {
    std::string kind;         ///< "cuda", "cpu" or "sim".
    std::string description;  ///< "NVIDIA H100 80GB HBM3, 132 multiprocessors, 79 GiB"
    Target target;            ///< For kernels that run on copies.
    /// The host can use the device's addresses, and kernels can use the host's.
    bool shares_memory = false;
    /// Copies are made in pieces of at most this size, and a slice moves a few.
    size_t piece_bytes = 0;
    /// A round that could do with less takes no more memory than this.
    size_t round_bytes = 0;
    /// Operations that are worth one claim of items: see `Footprint::work`.
    double chunk_work = 0;
  };

  virtual ~Device() = default;

  virtual const Traits& traits() const = 0;
  virtual BlockPool& memory() = 0;
  /// Host memory that the device can copy to and from.
  virtual BlockPool& staging() = 0;
  virtual std::unique_ptr<DeviceCode> load(const Program& program, const Kernel& kernel) = 0;
  /// For use on the calling thread.
  virtual QueueLease queue() = 0;

 protected:
  /// At most `sunda.deviceMemory`.
  static size_t capped(size_t bytes);
};

/// Opens "cpu", "sim", "cuda" or "cuda:N"; for cuda that takes some 200 ms. Keep the device for the
/// life of the process and do not destroy it at exit, when kernels may still be running.
/// It obeys the settings `device_memory` and `test.fault` (see faults.h).
/// Throws Refusal, which says why the device is missing or which setting is bad.
std::unique_ptr<Device> open_device(const std::string& name);

struct DeviceListing {
  std::string name;  ///< For `open_device`.
  bool available = false;
  std::string description;  ///< Or why it is not available.
};

/// Every GPU (or why there is none), then cpu and sim. It starts the driver, but takes no memory.
std::vector<DeviceListing> list_devices();

}  // namespace sunda
