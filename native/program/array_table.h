// How a round reaches the elements of the program's primitive arrays, copied or in place.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "classfile/kind.h"

namespace sunda {

/// Holds some arrays of a table still. Only the thread that made it may use it, and that thread
/// may not call the JVM or wait for Java code between `pin` and `unpin`.
class Pins {
 public:
  virtual ~Pins() = default;

  /// The address of each array's element 0. Neither this nor `unpin` throws.
  virtual std::span<void* const> pin() = 0;
  virtual void unpin() = 0;
  /// Pinning has begun to endanger other threads' allocations: go over to copies soon.
  virtual bool harmful() const = 0;
};

/// Some distinct primitive arrays, by index. Any of the `Workers` may read and write them.
class ArrayTable {
 public:
  struct Run {
    int32_t begin = 0, count = 0;
  };

  virtual ~ArrayTable() = default;

  virtual void read(int32_t array, Kind kind, Run run, std::byte* to) = 0;
  /// Writes these runs and no other element. `from` holds the elements from index `first` on.
  virtual void write(int32_t array, Kind kind, std::span<const Run> runs, const std::byte* from,
                     int32_t first) = 0;
  virtual std::unique_ptr<Pins> pins(Run arrays) = 0;
};

}  // namespace sunda
