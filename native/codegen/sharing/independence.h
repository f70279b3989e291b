// Whether the iterations of a loop can run in any order.
#pragma once
#include <llvm/Analysis/ScalarEvolution.h>

#include <memory>
#include <vector>

namespace llvm {
class AAResults;
class SCEVExpander;
}  // namespace llvm

namespace sunda::codegen {

enum class Place : uint8_t {
  kPrivate,   ///< Each lane has its own.
  kConstant,  ///< Nothing writes it during the launch.
  kGlobal,
  kUnknown,
};

/// What an instruction that touches memory touches.
Place place_of(const llvm::Instruction& access);

class IndependentLoop {
 public:
  /// Null unless `loop` ends only at its latch, after a count that is known on entry, passes on
  /// nothing but counters, and stores to a new address in each iteration.
  static std::unique_ptr<IndependentLoop> analyse(llvm::Loop& loop,
                                                  llvm::ScalarEvolution& evolution,
                                                  llvm::AAResults& aliases);

  IndependentLoop(llvm::Loop& loop, llvm::ScalarEvolution& evolution)
      : loop_(loop), evolution_(evolution), predicated_(evolution, loop) {}

  llvm::Loop& loop() const { return loop_; }

  /// Tests in the preheader what could not be proved. If it is true, the order does matter.
  llvm::Value* emit_conflict_test(llvm::SCEVExpander& expander) const;

 private:
  /// The bytes that one access touches over all the iterations.
  struct Span {
    const llvm::SCEV *first, *step;
    uint64_t width;

    bool operator==(const Span&) const = default;
  };

  bool passes_only_counters() const;
  bool separate_accesses(llvm::AAResults& aliases);
  std::optional<Span> span_of(llvm::Instruction& access);
  std::pair<const llvm::SCEV*, const llvm::SCEV*> bounds_of(const Span& span) const;

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  /// Collects the assumptions that indices do not wrap round.
  llvm::PredicatedScalarEvolution predicated_;
  std::vector<std::pair<Span, Span>> must_be_disjoint_;
};

}  // namespace sunda::codegen
