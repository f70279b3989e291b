#pragma once
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "compiler/footprint.h"
#include "runtime/background_compile.h"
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
    return look_up(proofs);
  }

  /// As `find`, but waits for `load(generate(assumed))` if there is none. That runs on another
  /// thread, and goes on if the time is up, so that later launches have its kernel.
  /// Only a Refusal from `generate` is remembered: a device may recover.
  template <class Generate, class Load>
  Loaded& find_or_make(const Proofs& proofs, Generate generate, Load load) {
    for (;;) {
      std::unique_lock lock(mutex_);
      if (Loaded* found = look_up(proofs)) return *found;
      if (!making_ || !making_->is_running()) {
        Proofs assumed = entries_.empty() ? proofs : proofs.common_with(entries_.back().assumed);
        making_.emplace([=, this] { add(assumed, load(generate_or_remember(generate, assumed))); });
      }
      const BackgroundCompile making = *making_;
      lock.unlock();
      if (!making.await()) {
        throw Refusal(
            fmt::format("takes longer to compile than the {} s of sunda.compileTimeout",
                        std::chrono::duration<double>(settings().compile_timeout).count()));
      }
    }
  }

 private:
  struct Entry {
    Proofs assumed;
    std::unique_ptr<Loaded> loaded;
  };

  Loaded* look_up(const Proofs& proofs) const {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return proofs.implies(entry.assumed); });
    if (found != entries_.end()) return found->loaded.get();
    if (refusal_) throw Refusal(*refusal_);
    return nullptr;
  }

  void add(const Proofs& assumed, std::unique_ptr<Loaded> loaded) {
    const std::lock_guard lock(mutex_);
    entries_.emplace_back(assumed, std::move(loaded));
  }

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
  std::vector<Entry> entries_;
  std::optional<std::string> refusal_;
  /// The latest. It comes last, so that it ends before what it uses is destroyed.
  std::optional<BackgroundCompile> making_;
};

}  // namespace sunda
