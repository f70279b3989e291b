#pragma once
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>

namespace sunda {

/// Host threads that share some work.
class Workers {
 public:
  virtual ~Workers() = default;

  /// The most threads that can work at once, the caller included.
  virtual int size() const = 0;

  /// Calls `body(0)` on this thread, and `body(1)` to `body(threads - 1)` on those others that
  /// become free before `body(0)` returns. So no call may wait for another to start.
  /// Returns when all calls have, and throws the first exception that one threw. May be nested.
  virtual void run(int threads, const std::function<void(int worker)>& body) = 0;

  /// Calls `body(begin, end)` for the parts of [0, count), each at most `grain` long.
  /// A single part involves no other thread. A part should be worth 20 microseconds or more.
  template <class Body>
  void for_each(int64_t count, int64_t grain, const Body& body) {
    const int64_t parts = (count + grain - 1) / grain;
    if (parts <= 1) {
      if (parts == 1) body(int64_t{0}, count);
      return;
    }
    std::atomic<int64_t> next = 0;
    run(static_cast<int>(std::min<int64_t>(parts, size())), [&](int) {
      for (int64_t begin = 0; (begin = next.fetch_add(grain)) < count;) {
        body(begin, std::min(count, begin + grain));
      }
    });
  }
};

}  // namespace sunda
