#include "codegen/sharing/independence.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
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

/// The loop's loads and stores of global memory; nothing if it has any other effect.
std::optional<std::vector<Instruction*>> global_accesses(const Loop& loop) {
  std::vector<Instruction*> accesses;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& access : *block) {
      if (!access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access)) continue;
      if (!isa<LoadInst, StoreInst>(access) || access.isAtomic()) return {};
      // Only a poll is volatile, and the loop does not store what that reads.
      if (access.isVolatile() && isa<LoadInst>(access)) continue;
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
  const std::optional<LoopCount> count = count_loop(loop, analyses.evolution);
  const bool is_counted = count && count->counted.contains(loop.getLoopLatch());
  auto result =
      std::make_unique<IndependentLoop>(loop, analyses, is_counted ? count->repeats : nullptr);
  // Without a count, nothing keeps the iterations after the last one within their arrays.
  const bool suits = (is_counted || result->reads_only_fixed_places()) &&
                     result->passes_only_counters() && result->separate_accesses() &&
                     (!result->is_tentative() || result->can_be_tried());
  return suits ? std::move(result) : nullptr;
}

BasicBlock* IndependentLoop::exit() const {
  const Instruction* branch = loop_.getLoopLatch()->getTerminator();
  return branch->getSuccessor(branch->getSuccessor(0) == loop_.getHeader() ? 1 : 0);
}

bool IndependentLoop::is_tentative() const {
  return last_iteration_ == nullptr || loop_.getExitingBlock() != loop_.getLoopLatch() ||
         !hazards_.empty();
}

bool IndependentLoop::is_search() const {
  return outputs_.empty() && loop_.isInnermost() &&
         (last_iteration_ == nullptr || has_likely_early_exit());
}

bool IndependentLoop::has_likely_early_exit() const {
  SmallVector<Loop::Edge> exits;
  loop_.getExitEdges(exits);
  return any_of(exits, [&](const Loop::Edge& edge) {
    return edge.first != loop_.getLoopLatch() &&
           !is_rare(*edge.first->getTerminator(), GetSuccessorNumber(edge.first, edge.second));
  });
}

bool IndependentLoop::reads_only_fixed_places() const {
  const auto is_harmless = [&](const Instruction& access) {
    const auto* load = dyn_cast<LoadInst>(&access);
    return load != nullptr ? loop_.isLoopInvariant(load->getPointerOperand())
                           : !access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access);
  };
  return all_of(loop_.blocks(),
                [&](const BasicBlock* block) { return all_of(*block, is_harmless); });
}

bool IndependentLoop::passes_only_counters() const {
  const auto is_counter = [&](Value& value) {
    return value.getType()->isIntegerTy() && as_counter(value, loop_, evolution_) != nullptr;
  };
  const auto is_known = [&](const PHINode& phi) {
    Value* result = phi.getIncomingValueForBlock(loop_.getLoopLatch());
    return loop_.isLoopInvariant(result) || is_counter(*result);
  };
  return all_of(loop_.getHeader()->phis(), is_counter) &&
         (last_iteration_ == nullptr || all_of(exit()->phis(), is_known));
}

/// An iteration that Java would never start must still come to an end, in an int's count of trips.
bool IndependentLoop::can_be_tried() const {
  const auto ends = [&](const Loop* loop) {
    const SCEV* trips = evolution_.getSymbolicMaxBackedgeTakenCount(loop);
    return !isa<SCEVCouldNotCompute>(trips) && (evolution_.isLoopInvariant(trips, &loop_) ||
                                                evolution_.getUnsignedRangeMax(trips).isIntN(32));
  };
  return is_search() || (last_iteration_ != nullptr && !has_likely_early_exit() &&
                         all_of(loop_.getLoopsInPreorder(), ends));
}

std::optional<IndependentLoop::Span> IndependentLoop::span_of(Instruction& access) {
  Value* pointer = getLoadStorePointerOperand(&access);
  const DataLayout& layout = evolution_.getDataLayout();
  Type* type = getLoadStoreType(&access);
  if (const SCEV* fixed = evolution_.getSCEV(pointer); evolution_.isLoopInvariant(fixed, &loop_)) {
    return Span{fixed, evolution_.getZero(layout.getIndexType(pointer->getType())), type};
  }
  const SCEVAddRecExpr* moving = as_counter(predicated_.getAsAddRec(pointer), loop_);
  if (moving == nullptr) return std::nullopt;
  return Span{moving->getStart(), moving->getStepRecurrence(evolution_), type};
}

bool IndependentLoop::separate_accesses() {
  const std::optional<std::vector<Instruction*>> accesses = global_accesses(loop_);
  if (!accesses) return false;
  for (Instruction* access : *accesses) {
    auto* store = dyn_cast<StoreInst>(access);
    if (store != nullptr && !separate(*store, *accesses)) return false;
  }
  return must_be_disjoint_.size() + hazards_.size() <= kMaxOverlapTests;
}

bool IndependentLoop::separate(StoreInst& store, ArrayRef<Instruction*> accesses) {
  const std::optional<Span> written = span_of(store);
  const auto* step = written ? dyn_cast<SCEVConstant>(written->step) : nullptr;
  if (step == nullptr || step->getAPInt().abs().ult(width_of(*written))) return false;
  auto output = std::ranges::find(outputs_, *written, &Output::span);
  if (output == outputs_.end()) output = outputs_.insert(output, {.span = *written});
  output->stores.push_back(&store);
  for (Instruction* other : accesses) {
    if (!may_alias(aliases_, store, *other)) continue;
    const std::optional<Span> touched = span_of(*other);
    auto* load = dyn_cast<LoadInst>(other);
    if (!touched) {
      if (!add_hazard(*other, store)) return false;
    } else if (*touched != *written) {
      must_be_disjoint_.emplace_back(*written, *touched);
    } else if (load != nullptr && !is_contained(output->loads, load)) {
      output->loads.push_back(load);
    }
  }
  return true;
}

/// Apart from the arena itself, an address that is made from an integer is that of an array's
/// element 0. So two such are equal, or else their arrays do not overlap.
bool IndependentLoop::add_hazard(Instruction& access, StoreInst& store) {
  const auto array_of = [](Instruction& one) -> Value* {
    Value* base = getUnderlyingObject(getLoadStorePointerOperand(&one), /*MaxLookup=*/0);
    return isa<IntToPtrInst>(base) && launch_of_arena(base) == nullptr ? base : nullptr;
  };
  const Hazard hazard{dyn_cast<LoadInst>(&access), array_of(access), array_of(store)};
  if (hazard.load == nullptr || hazard.loaded_array == nullptr || hazard.stored_array == nullptr) {
    return false;
  }
  hazards_.push_back(hazard);
  return hazard.loaded_array != hazard.stored_array && loop_.isLoopInvariant(hazard.stored_array);
}

uint64_t IndependentLoop::width_of(const Span& span) const {
  return evolution_.getDataLayout().getTypeStoreSize(span.type);
}

std::pair<const SCEV*, const SCEV*> IndependentLoop::bounds_of(const Span& span) const {
  Type* address = span.step->getType();
  const SCEV* steps = evolution_.getNoopOrZeroExtend(last_iteration_, address);
  const SCEV* first = evolution_.getPtrToIntExpr(span.first, address);
  const SCEV* last = evolution_.getAddExpr(first, evolution_.getMulExpr(steps, span.step));
  return {evolution_.getSMinExpr(first, last),
          evolution_.getAddExpr(evolution_.getSMaxExpr(first, last),
                                evolution_.getConstant(address, width_of(span)))};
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
