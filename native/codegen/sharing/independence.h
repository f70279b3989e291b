// Whether the iterations of a loop can run in any order.
#pragma once
#include <llvm/Analysis/ScalarEvolution.h>

#include <memory>
#include <vector>

#include "codegen/loop_facts.h"

namespace llvm {
class AAResults;
class SCEVExpander;
}  // namespace llvm

namespace sunda::codegen {

class IndependentLoop {
 public:
  struct Analyses {
    llvm::ScalarEvolution& evolution;
    llvm::AAResults& aliases;
  };

  /// The bytes that one access touches over all the iterations.
  struct Span {
    const llvm::SCEV *first, *step;
    llvm::Type* type;
    bool operator==(const Span&) const = default;
  };

  /// A series of places, each of which one iteration stores to and no other touches.
  struct Output {
    Span span;
    std::vector<llvm::StoreInst*> stores;
    std::vector<llvm::LoadInst*> loads;
  };

  /// A load that could be anywhere in its array, which therefore must not be one that is stored to.
  struct Hazard {
    llvm::LoadInst* load;
    llvm::Value *loaded_array, *stored_array;
  };

  /// Null unless `loop` passes on nothing but counters, and is one of two kinds. One usually ends
  /// at its latch, after a count that is known on entry, and stores to a new address in each
  /// iteration. The other is a *search*, which stores nothing and ends at any exit.
  ///
  /// Requires: LCSSA form.
  static std::unique_ptr<IndependentLoop> analyse(llvm::Loop& loop, const Analyses& analyses);

  IndependentLoop(llvm::Loop& loop, const Analyses& analyses, const llvm::SCEV* last_iteration)
      : loop_(loop),
        aliases_(analyses.aliases),
        evolution_(analyses.evolution),
        last_iteration_(last_iteration),
        predicated_(evolution_, loop) {}

  llvm::Loop& loop() const { return loop_; }
  /// Null for a search whose latch does not count.
  const llvm::SCEV* last_iteration() const { return last_iteration_; }
  /// Where the latch leaves to. Requires: there is a last iteration.
  llvm::BasicBlock* exit() const;
  const std::vector<Output>& outputs() const { return outputs_; }
  const std::vector<Hazard>& hazards() const { return hazards_; }

  /// Whether only running an iteration shows that it neither fails a check nor meets a hazard.
  bool is_tentative() const;
  bool is_search() const;

  /// Tests in the preheader what could not be proved. If it is true, the order does matter.
  llvm::Value* emit_conflict_test(llvm::SCEVExpander& expander) const;

 private:
  bool passes_only_counters() const;
  bool separate_accesses();
  bool separate(llvm::StoreInst& store, llvm::ArrayRef<llvm::Instruction*> accesses);
  bool add_hazard(llvm::Instruction& access, llvm::StoreInst& store);
  bool can_be_tried() const;
  bool has_likely_early_exit() const;
  bool reads_only_fixed_places() const;
  std::optional<Span> span_of(llvm::Instruction& access);
  uint64_t width_of(const Span& span) const;
  std::pair<const llvm::SCEV*, const llvm::SCEV*> bounds_of(const Span& span) const;

  llvm::Loop& loop_;
  llvm::AAResults& aliases_;
  llvm::ScalarEvolution& evolution_;
  const llvm::SCEV* last_iteration_;
  /// Collects the assumptions that indices do not wrap round.
  llvm::PredicatedScalarEvolution predicated_;
  std::vector<Output> outputs_;
  std::vector<std::pair<Span, Span>> must_be_disjoint_;
  std::vector<Hazard> hazards_;
};

}  // namespace sunda::codegen
