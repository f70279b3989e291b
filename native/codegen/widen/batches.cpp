#include "codegen/widen/batches.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/widen/shapes.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

/// In instructions. A larger item takes too long to compile twice.
constexpr size_t kLargestCopiedItem = 800, kLargestUnmaskedItem = 400;
/// With rows shorter than this, idle lanes cost more than gathers.
constexpr int kShortRow = 8;
constexpr int kUsualOdds = 50;

/// The pattern `if (lane < size) item`.
struct Batch {
  CallInst* size = nullptr;
  CallInst* lane = nullptr;
  BranchInst* branch = nullptr;
  unsigned edge = 0;  ///< The successor that is the item.
};

std::optional<Batch> match_batch(BasicBlock& block) {
  auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  auto* test =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test) return std::nullopt;
  const unsigned lane_side = group_call(*test->getOperand(0)) == GroupCall::kLane ? 0 : 1;
  Value* lane = test->getOperand(lane_side);
  Value* size = test->getOperand(1 - lane_side);
  if (group_call(*lane) != GroupCall::kLane || group_call(*size) != GroupCall::kBatch) {
    return std::nullopt;
  }
  const auto predicate = lane_side == 0 ? test->getPredicate() : test->getSwappedPredicate();
  if (!ICmpInst::isLT(predicate) && !ICmpInst::isGE(predicate)) return std::nullopt;
  return Batch{cast<CallInst>(size), cast<CallInst>(lane), branch,
               ICmpInst::isLT(predicate) ? 0U : 1U};
}

/// A quotient or remainder, in any of its spellings.
struct Division {
  BinaryOperator* instruction = nullptr;
  Value* divisor = nullptr;
  bool is_remainder = false;

  Value* dividend() const { return instruction->getOperand(0); }
};

std::optional<Division> match_division(Instruction& instruction) {
  auto* operation = dyn_cast<BinaryOperator>(&instruction);
  if (!operation) return std::nullopt;
  Value* second = operation->getOperand(1);
  const auto* constant = dyn_cast<ConstantInt>(second);
  const auto power_of_two = [&](const APInt& value, bool is_remainder) {
    return Division{operation, ConstantInt::get(second->getType(), value), is_remainder};
  };
  switch (operation->getOpcode()) {
    case Instruction::SDiv:
    case Instruction::UDiv: return Division{operation, second, false};
    case Instruction::SRem:
    case Instruction::URem: return Division{operation, second, true};
    case Instruction::AShr:
    case Instruction::LShr:
      if (!constant) return std::nullopt;
      return power_of_two(APInt(constant->getBitWidth(), 1) << constant->getValue(), false);
    case Instruction::And:
      if (!constant || !constant->getValue().isMask()) return std::nullopt;
      return power_of_two(constant->getValue() + 1, true);
    default: return std::nullopt;
  }
}

/// Whether `value` goes into the address of a load or store, by integer arithmetic alone.
bool feeds_address(const Value& value, SmallPtrSetImpl<const Value*>& seen) {
  return seen.insert(&value).second && any_of(value.users(), [&](const User* user) {
           return isa<GetElementPtrInst>(user) ||
                  (user->getType()->getScalarSizeInBits() >= 32 && user->getType()->isIntegerTy() &&
                   feeds_address(*user, seen));
         });
}

/// The blocks of a batch's item, whose first is empty and has only the batch's branch before it.
SmallVector<BasicBlock*> isolate_item(const Batch& batch, DominatorTree& dominators) {
  BasicBlock* entry = SplitEdge(batch.branch->getParent(), batch.branch->getSuccessor(batch.edge));
  SplitBlock(entry, entry->getFirstNonPHIIt());
  dominators.recalculate(*entry->getParent());
  SmallVector<BasicBlock*> item;
  dominators.getDescendants(entry, item);
  return item;
}

size_t count_instructions(ArrayRef<BasicBlock*> blocks) {
  size_t size = 0;
  for (const BasicBlock* block : blocks) size += block->size();
  return size;
}

/// Copies blocks that only their first leads into. Gives the copy of that, which nothing reaches.
BasicBlock* copy_region(ArrayRef<BasicBlock*> region, const char* suffix) {
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> copied;
  for (BasicBlock* block : region) {
    copied.push_back(CloneBasicBlock(block, copies, suffix, block->getParent()));
    copies[block] = copied.back();
  }
  remapInstructionsInBlocks(copied, copies);
  for (const auto [block, copy] : zip(region, copied)) {
    for (BasicBlock* next : successors(block)) {
      if (copies.count(next) != 0) continue;
      for (PHINode& phi : next->phis()) {
        Value* value = phi.getIncomingValueForBlock(block);
        Value* copied_value = copies.lookup(value);
        phi.addIncoming(copied_value ? copied_value : value, copy);
      }
    }
  }
  return copied.front();
}

/// Ends `block` with a branch that mostly goes to `usual`.
void fork(BasicBlock* block, Value* condition, BasicBlock* usual, BasicBlock* otherwise) {
  auto* choice = BranchInst::Create(usual, otherwise, condition);
  choice->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(block->getContext()).createBranchWeights(kUsualOdds, 1));
  ReplaceInstWithInst(block->getTerminator(), choice);
}

/// Gives full batches a copy of `region`, in which the mask is known. It runs if `condition` holds.
void add_unmasked_copy(const Batch& batch, ArrayRef<BasicBlock*> region, Value* condition) {
  if (count_instructions(region) > kLargestUnmaskedItem) return;
  BasicBlock* unmasked = copy_region(region, ".full");
  BasicBlock* before = batch.branch->getParent();
  BasicBlock* masked = SplitBlock(before, batch.branch);
  IRBuilder<> b(before->getTerminator());
  Value* lanes = b.CreateCall(before->getModule()->getFunction("sunda_lanes"));
  Value* is_full = b.CreateICmpEQ(batch.size, lanes);
  fork(before, condition ? b.CreateAnd(is_full, condition) : is_full, unmasked, masked);
}

class BatchSpecialiser {
 public:
  BatchSpecialiser(Function& function, const Batch& batch)
      : batch_(batch),
        shapes_(function, std::vector(function.arg_size(), true)),
        b_(function.getContext()),
        item_(isolate_item(batch, dominators_)) {}

  void specialise() {
    const std::vector<Division> divisions = find_divisions();
    const bool has_rows = !divisions.empty() && count_instructions(item_) <= kLargestCopiedItem;
    add_unmasked_copy(batch_, body(), has_rows ? specialise_rows(divisions) : nullptr);
  }

 private:
  ArrayRef<BasicBlock*> body() const { return ArrayRef(item_).drop_front(); }

  /// Gives the condition under which the item, as it is left, runs. Otherwise a copy does.
  Value* specialise_rows(const std::vector<Division>& divisions) {
    b_.SetInsertPoint(batch_.size);
    Value* last_lane = b_.CreateSub(batch_.size->getArgOperand(0), b_.getInt32(1));
    Value* start = b_.CreateFreeze(in_lane(divisions.front().dividend(), b_.getInt32(0)));
    Value* last = b_.CreateFreeze(in_lane(divisions.front().dividend(), last_lane));
    // The stride is known only for the lanes that reach the division, and lane 0 may not.
    Value* is_steady =
        b_.CreateICmpEQ(b_.CreateSub(last, start), b_.CreateZExt(last_lane, start->getType()));
    Value* length = b_.CreateFreeze(in_lane(divisions.front().divisor, b_.getInt32(0)));
    Value* is_long = b_.CreateICmpSGE(length, ConstantInt::get(length->getType(), kShortRow));
    Value* use_rows = b_.CreateAnd({b_.CreateIsNotNeg(start), is_steady, is_long});
    length = b_.CreateSelect(is_long, length, ConstantInt::get(length->getType(), 1));
    Value* row = b_.CreateUDiv(start, length);
    Value* column = b_.CreateURem(start, length);
    shorten_batch(use_rows, start, b_.CreateSub(length, column));
    fork(item_[0], use_rows, item_[1], copy_region(body(), ".copy"));
    for (const Division& division : divisions) {
      b_.SetInsertPoint(division.instruction);
      division.instruction->replaceAllUsesWith(
          division.is_remainder
              ? b_.CreateAdd(column, b_.CreateZExt(batch_.lane, column->getType()), "", true, true)
              : row);
    }
    return use_rows;
  }

  /// The first division that is worth it, and those of the same operands.
  std::vector<Division> find_divisions() const {
    std::vector<Division> all;
    for (BasicBlock* block : item_) {
      for (Instruction& instruction : *block) {
        if (const auto division = match_division(instruction)) all.push_back(*division);
      }
    }
    const auto chosen =
        find_if(all, [&](const Division& division) { return splits_rows(division); });
    if (chosen == all.end()) return {};
    std::erase_if(all, [first = *chosen](const Division& other) {
      return other.dividend() != first.dividend() || other.divisor != first.divisor;
    });
    return all;
  }

  bool splits_rows(const Division& division) const {
    const auto* constant = dyn_cast<ConstantInt>(division.divisor);
    SmallPtrSet<const Value*, 16> seen;
    return shapes_.of(division.dividend()) == Shape{Shape::Holds::kAlways, 1} &&
           shapes_.of(division.instruction).holds != Shape::Holds::kUnlessWrapped &&
           division.divisor->getType()->getIntegerBitWidth() >= 32 &&
           shapes_.of(division.divisor).is_uniform() &&
           (!constant || constant->getValue().sge(kShortRow)) &&
           is_known_early(division.dividend()) && is_known_early(division.divisor) &&
           feeds_address(*division.instruction, seen);
  }

  bool precedes_batch(const Value* value) const {
    return shapes_.of(value).is_uniform() && dominators_.dominates(value, batch_.size);
  }

  bool is_known_early(const Value* value, int depth = 8) const {
    if (group_call(*value) == GroupCall::kLane || precedes_batch(value)) return true;
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth == 0 || isa<PHINode, CallInst>(instruction)) return false;
    const bool never_changes = !instruction->mayReadFromMemory() ||
                               instruction->hasMetadata(LLVMContext::MD_invariant_load);
    return never_changes && isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(),
                  [&](const Value* operand) { return is_known_early(operand, depth - 1); });
  }

  Value* in_lane(Value* value, Value* lane) {
    if (group_call(*value) == GroupCall::kLane) return lane;
    if (precedes_batch(value)) return value;
    Instruction* copy = clone_for_any_lane(*cast<Instruction>(value));
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    for (Use& operand : copy->operands()) operand = in_lane(operand, lane);
    return b_.Insert(copy);
  }

  void shorten_batch(Value* condition, Value* start, Value* rest_of_row) {
    Type* type = start->getType();
    Value* before_overflow =
        b_.CreateSub(b_.getInt(APInt::getSignedMinValue(type->getIntegerBitWidth())), start);
    Value* most = batch_.size->getArgOperand(0);
    Value* size = b_.CreateZExt(most, type);
    for (Value* limit : {rest_of_row, before_overflow}) {
      size = b_.CreateBinaryIntrinsic(Intrinsic::umin, size, limit);
    }
    batch_.size->setArgOperand(
        0, b_.CreateSelect(condition, b_.CreateTrunc(size, most->getType()), most));
  }

  Batch batch_;
  const Shapes shapes_;
  IRBuilder<> b_;
  DominatorTree dominators_;
  const SmallVector<BasicBlock*> item_;
};

}  // namespace

void specialise_batches(Function& function) {
  for (BasicBlock& block : function) {
    if (const std::optional<Batch> batch = match_batch(block)) {
      return BatchSpecialiser(function, *batch).specialise();
    }
  }
}

}  // namespace sunda::codegen::widening
