#include "runtime/variant.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <limits>

#include "jvm/classes.h"
#include "support/stopwatch.h"
#include "support/trace.h"

namespace sunda {
namespace {

std::atomic<int> next_number = 1;

void drop_unloaded_receivers(JNIEnv* env, Profile& profile) {
  for (auto& [position, receivers] : profile.receivers) {
    std::erase_if(receivers, [&](const Class* klass) { return is_unloaded(env, *klass); });
  }
}

void dump(const Program& program, int number) {
  const std::filesystem::path folder = settings().test.dump_folder;
  if (folder.empty()) return;
  std::filesystem::create_directories(folder);
  std::ofstream(folder / fmt::format("program-{}.ir", number)) << to_string(program);
}

}  // namespace

Variant::Variant(JNIEnv* env, std::shared_ptr<SiteProfile> profile, jobject job, bool ordered)
    : number_(next_number++), profile_(std::move(profile)), code_epoch_(code_epoch(env)) {
  const Stopwatch watch;
  SiteProfile::Snapshot snapshot = profile_->snapshot();
  profile_version_ = snapshot.version;
  drop_unloaded_receivers(env, snapshot.profile);

  JvmHeap heap;
  const Request request{.job = heap.hold(job),
                        .ordered = ordered,
                        .force_exits = settings().test.force_exits,
                        .profile = std::move(snapshot.profile)};
  try {
    program_ = translate(request, heap);
  } catch (const Refusal& refusal) {
    trace("program {}: refused: {}", number_, refusal.what());
    throw;
  }
  classes_ = program_.layout.classes;
  trace("program {}: translated in {:.1f} ms, with {} roots, {} arrays and {} exits", number_,
        to_milliseconds(watch.elapsed()), program_.roots.size(), program_.arrays.size(),
        program_.exits.size());
  dump(program_, number_);
}

bool Variant::is_current(JNIEnv* env) const {
  return profile_->version() == profile_version_ && code_epoch(env) == code_epoch_ &&
         std::ranges::none_of(program_.awaited, &Class::is_initialized);
}

void Variant::learn(const abi::RecordHeader& record) {
  const ExitPoint& cause = program_.exits[record.cause];
  if (cause.reason == ExitReason::kHoistedCheck) {
    profile_->add_failed_hoist(cause.position);
  } else if (cause.reason == ExitReason::kUnexpectedClass) {
    const Class* receiver = class_with_id(record.class_id);
    if (receiver != nullptr) profile_->add_receiver(cause.position, *receiver);
  }
}

void Variant::learn_frequency(const ExitPoint& cause, int64_t exits, int64_t items) {
  constexpr int64_t kLeastExits = 8, kMostItemsPerExit = 1024;
  if (cause.may_be_caught && exits >= kLeastExits && exits * kMostItemsPerExit >= items) {
    profile_->add_frequent_throw(cause.position);
  }
}

uint16_t Variant::id_of(const Class& klass) {
  const std::lock_guard lock(mutex_);
  const auto index = static_cast<size_t>(std::ranges::find(classes_, &klass) - classes_.begin());
  if (index == std::numeric_limits<uint16_t>::max()) {
    throw Refusal("reaches objects of too many classes");
  }
  if (index == classes_.size()) classes_.push_back(&klass);
  return index + 1;
}

const Class* Variant::class_with_id(uint32_t id) {
  const std::lock_guard lock(mutex_);
  return id >= 1 && id <= classes_.size() ? classes_[id - 1] : nullptr;
}

Variant::Kernels* Variant::find_kernel(Device& device, const Target& target, const Proofs& proofs) {
  return kernels_for(device, target).find(proofs);
}

Variant::Kernels& Variant::make_kernel(Device& device, const Target& target, const Proofs& proofs) {
  const Stopwatch watch;
  const auto generate_first = [this, target](const Proofs& assumed) {
    return generate(program_, assumed, target);
  };
  const auto load_first = [this, &device, target, watch](Kernel kernel) {
    std::function<std::unique_ptr<const LoadedKernel>()> make_rival;
    if (kernel.rival && target.in_place) {
      Target rival = target;
      rival.form = *kernel.rival;
      make_rival = [this, &device, rival, assumed = kernel.assumed] {
        const Stopwatch rival_watch;
        return load(device, generate(program_, assumed, rival), rival_watch);
      };
    }
    std::unique_ptr<const LoadedKernel> first = load(device, std::move(kernel), watch);
    return std::make_unique<Kernels>(std::move(first), watch.elapsed(), std::move(make_rival));
  };
  return kernels_for(device, target).find_or_make(proofs, generate_first, load_first);
}

std::unique_ptr<const LoadedKernel> Variant::load(Device& device, Kernel kernel,
                                                  const Stopwatch& watch) const {
  auto loaded = std::make_unique<const LoadedKernel>(device, program_, std::move(kernel));
  trace("program {}: compiled for {}{} in {:.1f} ms, with {}", number_, device.traits().kind,
        loaded->kernel.target.in_place ? " in place" : "", to_milliseconds(watch.elapsed()),
        loaded->kernel.target.form == Form::kByIteration
            ? "an iteration in each lane"
            : fmt::format("{} lanes", loaded->kernel.lanes));
  return loaded;
}

KernelSet<Variant::Kernels>& Variant::kernels_for(const Device& device, const Target& target) {
  const std::lock_guard lock(mutex_);
  for (Destination& kernels : kernels_) {
    if (kernels.device == &device && kernels.target == target) return kernels.set;
  }
  return kernels_.emplace_back(&device, target).set;
}

}  // namespace sunda
