#pragma once
#include <jni.h>

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "execution/round.h"
#include "program/program.h"
#include "runtime/kernel_set.h"
#include "runtime/rivalry.h"
#include "runtime/site_profile.h"
#include "support/stopwatch.h"

namespace sunda {

/// One of a site's programs, with its kernels and the ids of its images' classes. Thread-safe.
class Variant {
 public:
  using Kernels = Rivalry<LoadedKernel>;

  /// Translates a SundaJob. Throws Refusal.
  Variant(JNIEnv* env, std::shared_ptr<SiteProfile> profile, jobject job, bool ordered);

  const Program& program() const { return program_; }
  /// Tells programs apart in traces and dumps.
  int number() const { return number_; }

  /// False once translating again would give a better program, or this one's code is outdated.
  bool is_current(JNIEnv* env) const;
  /// Adds what an exit shows to the site's profile.
  void learn(const abi::RecordHeader& record);
  /// Likewise for the number of exits that one cause had among so many items.
  void learn_frequency(const ExitPoint& cause, int64_t exits, int64_t items);

  /// Gives a new class the next id. Throws Refusal if there is none left.
  uint16_t id_of(const Class& klass);

  /// A kernel that `proofs` suffice for, or null. Throws Refusal if there will never be one.
  Kernels* find_kernel(Device& device, const Target& target, const Proofs& proofs);
  /// Compiles one if need be. It lives as long as this variant. Throws Refusal.
  Kernels& make_kernel(Device& device, const Target& target, const Proofs& proofs);

 private:
  struct Destination {
    Destination(const Device* device, const Target& target) : device(device), target(target) {}

    const Device* device;
    Target target;
    KernelSet<Kernels> set;
  };

  KernelSet<Kernels>& kernels_for(const Device& device, const Target& target);
  std::unique_ptr<const LoadedKernel> load(Device& device, Kernel kernel,
                                           const Stopwatch& watch) const;
  const Class* class_with_id(uint32_t id);

  const int number_;
  const std::shared_ptr<SiteProfile> profile_;
  const uint64_t code_epoch_;
  int profile_version_ = 0;
  Program program_;

  std::mutex mutex_;
  /// `classes_[k]` has the id k + 1.
  std::vector<const Class*> classes_;
  std::list<Destination> kernels_;
};

/// Whether a new program can go on where an exit for this reason stopped.
constexpr bool is_curable(ExitReason reason) {
  return reason == ExitReason::kUninitializedClass || reason == ExitReason::kUnexpectedClass ||
         reason == ExitReason::kHoistedCheck;
}

}  // namespace sunda
