// Reuse of memory that is slow to get: a device's, pinned pages, and pages that were never touched.
#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace sunda {

class BlockPool;

struct BlockReturner {
  BlockPool* pool = nullptr;
  size_t bytes = 0;

  void operator()(std::byte* address) const;
};

/// Memory that goes back to its pool. Only the device can use an address in a device's memory.
using Block = std::unique_ptr<std::byte, BlockReturner>;

/// Thread-safe. It must outlive its blocks.
class BlockPool {
 public:
  struct Source {
    /// Returns memory that is aligned to 256 bytes, or null if there is too little.
    std::function<std::byte*(size_t bytes)> allocate;
    std::function<void(std::byte* address, size_t bytes)> free;
  };

  /// Holds at most `limit` bytes in all, and of those at most `idle_limit` that are not in use.
  BlockPool(Source source, size_t limit, size_t idle_limit);
  ~BlockPool();

  /// Its contents are arbitrary. Throws Refusal if there is too little memory.
  Block take(size_t bytes);
  /// The most that `take` could give now.
  size_t available() const;

 private:
  friend BlockReturner;

  void give_back(std::byte* address, size_t bytes);
  void free_idle(size_t keep);

  const Source source_;
  const size_t limit_, idle_limit_;
  std::mutex mutex_;
  std::multimap<size_t, std::byte*> idle_;
  size_t idle_bytes_ = 0;
  /// Changed under the lock.
  std::atomic<size_t> used_bytes_ = 0;
};

}  // namespace sunda
