#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "execution/round.h"
#include "runtime/exited_items.h"
#include "runtime/variant.h"

namespace sunda {

/// What the bridge built for one round. The members are those of `Round`.
struct HeapImage {
  std::span<const int64_t> inputs;
  std::span<const OutsideArray> arrays;
  Residence* residence;
  ArrayTable& table;
  std::span<std::byte> arena;
  bool arena_is_writable = true;
  abi::Handle type_tests = 0;
};

/// One round of one variant, from its footprint to its exits. Its steps come in the order below.
/// Once it has run, any thread may use its const members.
class Attempt {
 public:
  struct Options {
    uint32_t record_limit = 0;
    bool timed = false;
    /// The user would rather wait for the compiler than run a slower kernel.
    bool waits = false;
    Validation validate;
  };

  Attempt(std::shared_ptr<Variant> variant, Device& device, std::vector<int64_t> root_values,
          Range items);

  const Program& program() const { return variant_->program(); }
  std::span<const int64_t> root_values() const { return root_values_; }
  /// A rough count of the operations in one item.
  double work() const { return footprint_.work; }
  /// Bounds on the elements that the items read or write, of one of `Program::arrays`.
  Range touched(size_t use) const;

  /// Returns whether a kernel is ready. If it `waits`, it compiles one that serves all the items of
  /// `call`, so that later rounds need no other. Throws Refusal.
  bool choose_kernel(Pinning pinning, Range call, bool waits);

  /// Runs some of the items, and learns from those that exit.
  void run(const HeapImage& image, Options options);

  const RoundResult& result() const { return result_; }
  const ExitedItems& exited() const { return exited_; }
  /// How many items left for each cause, an index into `Program::exits`.
  const std::map<int, int64_t>& causes() const { return causes_; }
  int64_t never_ran_items() const { return items_.end - result_.end; }
  bool ran_out_of_records() const { return ran_out_of_records_; }
  bool pool_overflowed() const;
  /// A rival kernel has yet to be timed.
  bool is_provisional() const { return kernels_->is_open(); }
  /// What a device with its own memory must move for this image, in the busier direction.
  int64_t footprint_bytes(const HeapImage& image) const;

 private:
  int64_t trial_items() const;
  void trace_round(const HeapImage& image) const;

  const std::shared_ptr<Variant> variant_;
  Device& device_;
  const std::vector<int64_t> root_values_;
  const Range items_;
  const Footprint footprint_;
  Variant::Kernels* kernels_ = nullptr;

  RoundResult result_;
  ExitedItems exited_;
  std::map<int, int64_t> causes_;
  bool ran_out_of_records_ = false;
};

}  // namespace sunda
