#include "codegen/gpu_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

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
    const auto* path = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(address));
    if (path == nullptr || path->getLoop() != &loop_ || !path->isAffine() ||
        !expander_.isSafeToExpandAt(path->getStart(), entry()) ||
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

void prepare(Loop& loop, ScalarEvolution& evolution) {
  // A loop with a small constant count is left for full unrolling.
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  if (most_trips != 0 && most_trips <= 64) return;
  SmallVector<Instruction*> accesses;
  size_t size = 0;
  for (BasicBlock* block : loop.blocks()) {
    size += block->size();
    for (Instruction& access : *block) {
      if (isa<LoadInst, StoreInst>(access)) accesses.push_back(&access);
    }
  }
  PointerMaker maker(loop, evolution);
  for (Instruction* access : accesses) maker.rewrite(*access);
  if (loop.getExitingBlock() != nullptr && size <= kShortLoop &&
      hasUnrollTransformation(&loop) == TM_Unspecified) {
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", size <= kTinyLoop ? 8 : 4);
  }
}

}  // namespace

PreservedAnalyses GpuLoopsPass::run(Function& function, FunctionAnalysisManager& analyses) {
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (loop->isInnermost() && loop->isLoopSimplifyForm())
      prepare(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function));
  }
  return PreservedAnalyses::none();
}

}  // namespace sunda::codegen
