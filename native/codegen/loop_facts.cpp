#include "codegen/loop_facts.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// Merging a few rare branches adds up their odds.
constexpr uint64_t kRareOdds = 100;

Place place_of_object(const Value* object) {
  if (isa<AllocaInst>(object)) return Place::kPrivate;
  if (isa<Argument, GlobalVariable>(object)) return Place::kConstant;
  return isa<IntToPtrInst>(object) ? Place::kGlobal : Place::kUnknown;
}

/// If so, an optimiser may have used its passing in one iteration to drop a check from the next.
bool bounds_a_counter(Value* condition, const Loop& loop, ScalarEvolution& evolution) {
  auto* test = dyn_cast<Instruction>(condition);
  if (test == nullptr || !loop.contains(test) || isa<PHINode, FCmpInst>(test)) return false;
  if (!isa<ICmpInst>(test)) {
    return any_of(test->operands(), [&](Value* part) {
      return part->getType()->isIntegerTy(1) && bounds_a_counter(part, loop, evolution);
    });
  }
  return any_of(test->operands(), [&](const Use& side) {
    const SCEV* value = evolution.getSCEV(side);
    while (const auto* cast = dyn_cast<SCEVCastExpr>(value)) value = cast->getOperand();
    const auto* path = dyn_cast<SCEVAddRecExpr>(value);
    // A length or an int that is loaded anew tells nothing.
    auto* bound = dyn_cast<LoadInst>(test->getOperand(1 - side.getOperandNo()));
    const bool is_telling =
        bound == nullptr || !loop.contains(bound) || bound->getType()->getScalarSizeInBits() < 32;
    return path != nullptr && path->getLoop() == &loop && is_telling;
  });
}

/// Whether each iteration that reaches the next one runs one of these blocks.
bool cannot_be_avoided(const SmallPtrSetImpl<BasicBlock*>& blocks, const Loop& loop) {
  SmallPtrSet<BasicBlock*, 16> seen(blocks.begin(), blocks.end());
  for (SmallVector<BasicBlock*> unvisited = {loop.getHeader()}; !unvisited.empty();) {
    BasicBlock* block = unvisited.pop_back_val();
    if (!loop.contains(block) || !seen.insert(block).second) continue;
    if (block == loop.getLoopLatch()) return false;
    append_range(unvisited, successors(block));
  }
  return true;
}

}  // namespace

Place place_of_pointer(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_equal(map_range(objects, place_of_object)) ? place_of_object(objects.front())
                                                        : Place::kUnknown;
}

Value* launch_of_arena(Value* base) {
  using namespace PatternMatch;
  Value* member = nullptr;
  if (!match(base, m_IntToPtr(m_Load(m_Value(member))))) return nullptr;
  int64_t offset = 0;
  Value* launch =
      GetPointerBaseWithConstantOffset(member, offset, cast<Instruction>(base)->getDataLayout());
  return isa<Argument>(launch) && offset == offsetof(abi::Launch, arena) ? launch : nullptr;
}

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

bool is_rare(const Instruction& terminator, unsigned successor) {
  SmallVector<uint32_t> weights;
  uint64_t total = 0;
  return extractBranchWeights(terminator, weights) && extractProfTotalWeight(terminator, total) &&
         weights[successor] * kRareOdds < total;
}

size_t size_of(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

const SCEVAddRecExpr* as_counter(Value& value, const Loop& loop, ScalarEvolution& evolution) {
  return evolution.isSCEVable(value.getType()) ? as_counter(evolution.getSCEV(&value), loop)
                                               : nullptr;
}

const SCEVAddRecExpr* as_counter(const SCEV* form, const Loop& loop) {
  const auto* path = dyn_cast_or_null<SCEVAddRecExpr>(form);
  return path != nullptr && path->getLoop() == &loop && path->isAffine() ? path : nullptr;
}

std::optional<LoopCount> count_loop(const Loop& loop, ScalarEvolution& evolution) {
  LoopCount count{};
  SmallVector<const SCEV*> limits;
  SmallPtrSet<BasicBlock*, 4> bounding;
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  const SCEVExpander expander(evolution, evolution.getDataLayout(), "");
  for (BasicBlock* block : exiting) {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr) return std::nullopt;
    const SCEV* limit = evolution.getExitCount(&loop, block);
    if (!isa<SCEVCouldNotCompute>(limit) &&
        expander.isSafeToExpandAt(limit, loop.getLoopPreheader()->getTerminator())) {
      limits.push_back(limit);
      count.counted.insert(block);
    } else if (bounds_a_counter(branch->getCondition(), loop, evolution)) {
      bounding.insert(block);
    }
  }
  if (limits.empty() || cannot_be_avoided(bounding, loop)) return std::nullopt;
  const SCEV* least = evolution.getUMinFromMismatchedTypes(limits, /*Sequential=*/true);
  Type* word = Type::getInt32Ty(least->getType()->getContext());
  count.repeats =
      evolution.getNoopOrZeroExtend(least, evolution.getWiderType(least->getType(), word));
  return count;
}

}  // namespace sunda::codegen
