#pragma once
#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "compiler/footprint.h"
#include "support/refusal.h"

namespace sunda {

/// One program's kernels for one device and target, by the proofs that they assume. Thread-safe.
///
/// Each new kernel assumes only what the one before it did too. So it serves all launches seen so
/// far, and a site whose sizes keep changing soon needs no more.
template <class Loaded>
class KernelSet {
 public:
  /// The kernel that makes the most of `proofs`, or null. It never waits for the compiler.
  /// Throws Refusal if compiling has been refused.
  Loaded* find(const Proofs& proofs) const {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return proofs.implies(entry.assumed); });
    if (found != entries_.end()) return found->loaded.get();
    if (refusal_) throw Refusal(*refusal_);
    return nullptr;
  }

  /// As `find`, but calls `load(generate(assumed))` if there is none, on one thread at a time.
  /// Only a Refusal from `generate` is remembered: a device may recover.
  template <class Generate, class Load>
  Loaded& find_or_make(const Proofs& proofs, const Generate& generate, const Load& load) {
    const std::lock_guard making(making_);
    if (Loaded* found = find(proofs)) return *found;
    Proofs assumed = entries_.empty() ? proofs : proofs.common_with(entries_.back().assumed);
    std::unique_ptr<Loaded> loaded = load(generate_or_remember(generate, assumed));
    const std::lock_guard lock(mutex_);
    return *entries_.emplace_back(std::move(assumed), std::move(loaded)).loaded;
  }

 private:
  struct Entry {
    Proofs assumed;
    std::unique_ptr<Loaded> loaded;
  };

  auto generate_or_remember(const auto& generate, const Proofs& assumed) {
    try {
      return generate(assumed);
    } catch (const Refusal& refusal) {
      const std::lock_guard lock(mutex_);
      refusal_ = refusal.what();
      throw;
    }
  }

  mutable std::mutex mutex_;
  std::mutex making_;
  /// Changed only under both locks.
  std::vector<Entry> entries_;
  std::optional<std::string> refusal_;
};

}  // namespace sunda
