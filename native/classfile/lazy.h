#pragma once
#include <atomic>
#include <memory>

namespace sunda {

/// A value that is made on first use with no lock held, so making it may call into Java. Threads
/// that race each make one, and all get the first.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  /// `make` returns a unique_ptr. If that is null or it throws, the next call tries again.
  template <class Make>
  T* get(Make make) const {
    T* known = value_;
    if (known != nullptr) return known;
    std::unique_ptr<T> made = make();
    return value_.compare_exchange_strong(known, made.get()) ? made.release() : known;
  }

 private:
  mutable std::atomic<T*> value_ = nullptr;
};

}  // namespace sunda
