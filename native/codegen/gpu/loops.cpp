#include "codegen/gpu/loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "codegen/gpu/overlap.h"
#include "codegen/loop_facts.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// In instructions.
constexpr size_t kTinyLoop = 16, kShortLoop = 100;
/// Each takes two registers.
constexpr size_t kMostPointers = 8;

class PointerMaker {
 public:
  PointerMaker(Loop& loop, ScalarEvolution& evolution)
      : loop_(loop),
        evolution_(evolution),
        expander_(evolution, evolution.getDataLayout(), "", false) {}

  void rewrite(Instruction& access) {
    Use& address = access.getOperandUse(isa<LoadInst>(access) ? 0 : 1);
    const SCEVAddRecExpr* path = as_counter(*address, loop_, evolution_);
    if (path == nullptr || !expander_.isSafeToExpandAt(path->getStart(), entry()) ||
        !expander_.isSafeToExpandAt(path->getStepRecurrence(evolution_), entry())) {
      return;
    }
    for (const auto& [known, pointer] : pointers_) {
      if (const auto* distance = dyn_cast<SCEVConstant>(evolution_.getMinusSCEV(path, known))) {
        return address.set(IRBuilder<>(&access).CreatePtrAdd(pointer, distance->getValue()));
      }
    }
    if (pointers_.size() < kMostPointers)
      address.set(pointers_.emplace_back(path, make_pointer(*path)).second);
  }

 private:
  Instruction* entry() const { return loop_.getLoopPreheader()->getTerminator(); }

  PHINode* make_pointer(const SCEVAddRecExpr& path) {
    Value* start = expander_.expandCodeFor(path.getStart(), nullptr, entry());
    Value* step = expander_.expandCodeFor(path.getStepRecurrence(evolution_), nullptr, entry());
    PHINode* pointer = IRBuilder<>(&loop_.getHeader()->front()).CreatePHI(start->getType(), 2);
    pointer->addIncoming(start, loop_.getLoopPreheader());
    pointer->addIncoming(
        IRBuilder<>(loop_.getLoopLatch()->getTerminator()).CreatePtrAdd(pointer, step),
        loop_.getLoopLatch());
    return pointer;
  }

  Loop& loop_;
  ScalarEvolution& evolution_;
  SCEVExpander expander_;
  SmallVector<std::pair<const SCEV*, PHINode*>> pointers_;
};

/// A loop with a small constant count is left for full unrolling.
bool is_brief(const Loop& loop, ScalarEvolution& evolution) {
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  return most_trips != 0 && most_trips <= 64;
}

void make_pointers(Loop& loop, ScalarEvolution& evolution) {
  SmallVector<Instruction*> accesses;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& access : *block) {
      if (isa<LoadInst, StoreInst>(access)) accesses.push_back(&access);
    }
  }
  PointerMaker maker(loop, evolution);
  for (Instruction* access : accesses) maker.rewrite(*access);
}

void mark_for_unrolling(Loop& loop) {
  const size_t size = size_of(loop);
  if (loop.getExitingBlock() != nullptr && size <= kShortLoop &&
      hasUnrollTransformation(&loop) == TM_Unspecified) {
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", size <= kTinyLoop ? 8 : 4);
  }
}

}  // namespace

PreservedAnalyses GpuLoopsPass::run(Function& function, FunctionAnalysisManager& analyses) {
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  std::vector<Overlap> overlaps;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm()) continue;
    const bool is_long = !is_brief(*loop, evolution);
    if (is_long) make_pointers(*loop, evolution);
    if (std::optional<Overlap> overlap = Overlap::plan(*loop, loops, evolution)) {
      overlaps.push_back(std::move(*overlap));
    } else if (is_long) {
      mark_for_unrolling(*loop);
    }
  }
  for (const Overlap& overlap : overlaps) overlap.apply();
  return PreservedAnalyses::none();
}

}  // namespace sunda::codegen
