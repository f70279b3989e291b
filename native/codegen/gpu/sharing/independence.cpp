#include "codegen/gpu/sharing/independence.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr size_t kMaxOverlapTests = 48;

bool may_alias(AAResults& aliases, const Instruction& a, const Instruction& b) {
  const auto anywhere = [](const Instruction& access) {
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&access),
                                            access.getAAMetadata());
  };
  return !aliases.isNoAlias(anywhere(a), anywhere(b));
}

/// The loop's loads and stores of global memory, in order; nothing if it has any other effect.
std::optional<std::vector<Instruction*>> global_accesses(Loop& loop, LoopInfo& loops) {
  std::vector<Instruction*> accesses;
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  for (BasicBlock* block : order) {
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

std::unique_ptr<IndependentLoop> IndependentLoop::analyse(Loop& loop, const Analyses& analyses) {
  if (!loop.isLoopSimplifyForm()) return nullptr;
  const std::optional<LoopCount> count = count_loop(loop, analyses.evolution, analyses.dominators);
  if (!count || !count->counted.contains(loop.getLoopLatch())) return nullptr;
  auto result = std::make_unique<IndependentLoop>(loop, analyses, count->repeats);
  const bool suits = result->passes_only_counters() && result->separate_accesses() &&
                     (!result->is_tentative() || result->can_be_tried());
  return suits ? std::move(result) : nullptr;
}

BasicBlock* IndependentLoop::exit() const {
  const Instruction* branch = loop_.getLoopLatch()->getTerminator();
  return branch->getSuccessor(branch->getSuccessor(0) == loop_.getHeader() ? 1 : 0);
}

bool IndependentLoop::is_tentative() const {
  return loop_.getExitingBlock() != loop_.getLoopLatch() || !must_avoid_.empty();
}

bool IndependentLoop::passes_only_counters() const {
  const auto is_counter = [&](PHINode& phi) {
    return phi.getType()->isIntegerTy() && as_counter(phi, loop_, evolution_) != nullptr;
  };
  const auto is_invariant = [&](const PHINode& phi) {
    return loop_.isLoopInvariant(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
  };
  return all_of(loop_.getHeader()->phis(), is_counter) && all_of(exit()->phis(), is_invariant);
}

/// An iteration that Java would never start, or that reads stale data, must still come to an end.
bool IndependentLoop::can_be_tried() const {
  const auto ends = [&](const Loop* loop) {
    return !isa<SCEVCouldNotCompute>(evolution_.getSymbolicMaxBackedgeTakenCount(loop));
  };
  const auto runs_once = [&](const StoreInst* store) {
    return analyses_.loops.getLoopFor(store->getParent()) == &loop_;
  };
  SmallVector<Loop::Edge> exits;
  loop_.getExitEdges(exits);
  const auto is_expected = [&](const Loop::Edge& edge) {
    return edge.first == loop_.getLoopLatch() ||
           is_rare(*edge.first->getTerminator(), GetSuccessorNumber(edge.first, edge.second));
  };
  return !reads_back_ && all_of(exits, is_expected) && all_of(stores_, runs_once) &&
         all_of(loop_.getLoopsInPreorder(), ends);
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

bool IndependentLoop::separate_accesses() {
  const std::optional<std::vector<Instruction*>> accesses = global_accesses(loop_, analyses_.loops);
  if (!accesses) return false;
  for (Instruction* access : *accesses) {
    auto* store = dyn_cast<StoreInst>(access);
    if (store != nullptr && !separate(*store, *accesses)) return false;
  }
  return must_be_disjoint_.size() + must_avoid_.size() <= kMaxOverlapTests;
}

bool IndependentLoop::separate(StoreInst& store, ArrayRef<Instruction*> accesses) {
  const std::optional<Span> written = span_of(store);
  const auto* step = written ? dyn_cast<SCEVConstant>(written->step) : nullptr;
  if (step == nullptr || step->getAPInt().abs().ult(written->width)) return false;
  stores_.push_back(&store);
  bool is_later = false;
  for (Instruction* other : accesses) {
    is_later |= other == &store;
    if (!may_alias(analyses_.aliases, store, *other)) continue;
    const std::optional<Span> touched = span_of(*other);
    auto* load = dyn_cast<LoadInst>(other);
    if (!touched) {
      if (load == nullptr) return false;
      must_avoid_.emplace_back(load, *written);
    } else if (*touched != *written) {
      must_be_disjoint_.emplace_back(*written, *touched);
    } else {
      // With equal spans, each iteration keeps to its own element.
      reads_back_ |= is_later && load != nullptr;
    }
  }
  return true;
}

std::pair<const SCEV*, const SCEV*> IndependentLoop::bounds_of(const Span& span) const {
  Type* address = span.step->getType();
  const SCEV* steps = evolution_.getNoopOrZeroExtend(last_iteration_, address);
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

std::vector<IndependentLoop::Hazard> IndependentLoop::emit_hazards(SCEVExpander& expander) const {
  Instruction* entry = loop_.getLoopPreheader()->getTerminator();
  std::vector<Hazard> hazards;
  for (const auto& [load, written] : must_avoid_) {
    const auto [first, end] = bounds_of(written);
    const uint64_t width = evolution_.getDataLayout().getTypeStoreSize(load->getType());
    const SCEV* begin =
        evolution_.getMinusSCEV(first, evolution_.getConstant(first->getType(), width - 1));
    hazards.push_back(
        {load, expander.expandCodeFor(begin, nullptr, entry),
         expander.expandCodeFor(evolution_.getMinusSCEV(end, begin), nullptr, entry)});
  }
  return hazards;
}

}  // namespace sunda::codegen
