#include "codegen/sharing/independence.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr size_t kMaxOverlapTests = 48;

Place place_of_object(const Value* object) {
  if (isa<AllocaInst>(object)) return Place::kPrivate;
  if (isa<Argument, GlobalVariable>(object)) return Place::kConstant;
  return isa<IntToPtrInst>(object) ? Place::kGlobal : Place::kUnknown;
}

Place place_of_pointer(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_equal(map_range(objects, place_of_object)) ? place_of_object(objects.front())
                                                        : Place::kUnknown;
}

bool may_alias(AAResults& aliases, const Instruction& a, const Instruction& b) {
  const auto anywhere = [](const Instruction& access) {
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&access),
                                            access.getAAMetadata());
  };
  return !aliases.isNoAlias(anywhere(a), anywhere(b));
}

/// The loop's loads and stores of global memory; nothing if it has any other effect.
std::optional<std::vector<Instruction*>> global_accesses(const Loop& loop) {
  std::vector<Instruction*> accesses;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& access : *block) {
      if (!access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access)) continue;
      if (!isa<LoadInst, StoreInst>(access) || access.isAtomic() || access.isVolatile()) return {};
      const Place place = place_of(access);
      if (place == Place::kGlobal) {
        accesses.push_back(&access);
      } else if (place == Place::kUnknown || isa<StoreInst>(access)) {
        return {};
      }
    }
  }
  return accesses;
}

}  // namespace

Place place_of(const Instruction& access) {
  if (access.hasMetadata(LLVMContext::MD_invariant_load)) return Place::kConstant;
  if (const auto* block = dyn_cast<MemIntrinsic>(&access)) {
    const Place written = place_of_pointer(block->getDest());
    const auto* copy = dyn_cast<MemTransferInst>(block);
    const bool one_place = copy == nullptr || place_of_pointer(copy->getSource()) == written;
    return one_place ? written : Place::kUnknown;
  }
  const std::optional<MemoryLocation> location = MemoryLocation::getOrNone(&access);
  return location ? place_of_pointer(location->Ptr) : Place::kUnknown;
}

std::unique_ptr<IndependentLoop> IndependentLoop::analyse(Loop& loop, ScalarEvolution& evolution,
                                                          AAResults& aliases) {
  if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !isa<BranchInst>(loop.getLoopLatch()->getTerminator()) ||
      !evolution.hasLoopInvariantBackedgeTakenCount(&loop)) {
    return nullptr;
  }
  auto result = std::make_unique<IndependentLoop>(loop, evolution);
  if (!result->passes_only_counters() || !result->separate_accesses(aliases)) return nullptr;
  return result;
}

bool IndependentLoop::passes_only_counters() const {
  const auto is_counter = [&](PHINode& phi) {
    if (!phi.getType()->isIntegerTy()) return false;
    const auto* counter = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(&phi));
    return counter != nullptr && counter->getLoop() == &loop_ && counter->isAffine();
  };
  return all_of(loop_.getHeader()->phis(), is_counter) && findDefsUsedOutsideOfLoop(&loop_).empty();
}

std::optional<IndependentLoop::Span> IndependentLoop::span_of(Instruction& access) {
  Value* pointer = getLoadStorePointerOperand(&access);
  const DataLayout& layout = evolution_.getDataLayout();
  const uint64_t width = layout.getTypeStoreSize(getLoadStoreType(&access));
  if (const SCEV* fixed = evolution_.getSCEV(pointer); evolution_.isLoopInvariant(fixed, &loop_)) {
    return Span{fixed, evolution_.getZero(layout.getIndexType(pointer->getType())), width};
  }
  const SCEVAddRecExpr* moving = predicated_.getAsAddRec(pointer);
  if (moving == nullptr || moving->getLoop() != &loop_ || !moving->isAffine()) return std::nullopt;
  return Span{moving->getStart(), moving->getStepRecurrence(evolution_), width};
}

bool IndependentLoop::separate_accesses(AAResults& aliases) {
  const std::optional<std::vector<Instruction*>> accesses = global_accesses(loop_);
  if (!accesses) return false;
  for (Instruction* store : *accesses) {
    if (!isa<StoreInst>(store)) continue;
    const std::optional<Span> written = span_of(*store);
    const auto* step = written ? dyn_cast<SCEVConstant>(written->step) : nullptr;
    if (step == nullptr || step->getAPInt().abs().ult(written->width)) return false;
    for (Instruction* other : *accesses) {
      if (!may_alias(aliases, *store, *other)) continue;
      const std::optional<Span> touched = span_of(*other);
      if (!touched) return false;
      // With equal spans, each iteration keeps to its own element.
      if (*touched != *written) must_be_disjoint_.emplace_back(*written, *touched);
    }
  }
  return must_be_disjoint_.size() <= kMaxOverlapTests;
}

std::pair<const SCEV*, const SCEV*> IndependentLoop::bounds_of(const Span& span) const {
  Type* address = span.step->getType();
  const SCEV* steps =
      evolution_.getNoopOrZeroExtend(evolution_.getBackedgeTakenCount(&loop_), address);
  const SCEV* first = evolution_.getPtrToIntExpr(span.first, address);
  const SCEV* last = evolution_.getAddExpr(first, evolution_.getMulExpr(steps, span.step));
  return {evolution_.getSMinExpr(first, last),
          evolution_.getAddExpr(evolution_.getSMaxExpr(first, last),
                                evolution_.getConstant(address, span.width))};
}

Value* IndependentLoop::emit_conflict_test(SCEVExpander& expander) const {
  Instruction* entry = loop_.getLoopPreheader()->getTerminator();
  IRBuilder<> builder(entry);
  const auto less = [&](const SCEV* a, const SCEV* b) {
    Value* left = expander.expandCodeFor(a, nullptr, entry);
    return builder.CreateICmpSLT(left, expander.expandCodeFor(b, nullptr, entry));
  };
  Value* conflict = expander.expandCodeForPredicate(&predicated_.getPredicate(), entry);
  for (const auto& [a, b] : must_be_disjoint_) {
    const auto [a_begin, a_end] = bounds_of(a);
    const auto [b_begin, b_end] = bounds_of(b);
    Value* a_starts_in_time = less(a_begin, b_end);
    conflict =
        builder.CreateOr(conflict, builder.CreateAnd(a_starts_in_time, less(b_begin, a_end)));
  }
  return builder.CreateFreeze(conflict);
}

}  // namespace sunda::codegen
