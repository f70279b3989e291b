#include "codegen/private_sums.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr int kSlots = 1024;
constexpr int kSlotBytes = 16;

/// Unlike metadata, a scope survives every pass.
SyncScope::ID private_scope(LLVMContext& context) {
  return context.getOrInsertSyncScopeID("sunda.private");
}

/// A place and a sum in each slot, for additions of one width. An empty slot has no place.
class Table {
 public:
  Table(Function& kernel, Type* sum_type)
      : b_(&*kernel.getEntryBlock().getFirstInsertionPt()),
        sum_type_(sum_type),
        slot_type_(StructType::get(b_.getPtrTy(), sum_type)),
        slots_(b_.CreateAlloca(ArrayType::get(slot_type_, kSlots))) {
    b_.SetInsertPointPastAllocas(&kernel);
    b_.CreateMemSet(slots_, b_.getInt8(0), uint64_t{kSlots} * kSlotBytes, Align(8));
  }

  void replace(AtomicRMWInst& addition) {
    b_.SetInsertPoint(&addition);
    Value* place = addition.getPointerOperand();
    Value* number = b_.CreateLShr(b_.CreatePtrToInt(place, b_.getInt64Ty()),
                                  Log2_32(sum_type_->getIntegerBitWidth() / 8));
    Value* slot = b_.CreateGEP(slot_type_, slots_, b_.CreateAnd(number, kSlots - 1));
    Instruction* on_miss = only_if(b_.CreateICmpNE(b_.CreateLoad(b_.getPtrTy(), slot), place));
    b_.SetInsertPoint(on_miss);
    flush(slot);
    b_.SetInsertPoint(on_miss);
    b_.CreateStore(place, slot);
    b_.CreateStore(Constant::getNullValue(sum_type_), sum_of(slot));

    b_.SetInsertPoint(&addition);
    Value* sum = sum_of(slot);
    b_.CreateStore(b_.CreateAdd(b_.CreateLoad(sum_type_, sum), addition.getValOperand()), sum);
    addition.eraseFromParent();
  }

  void flush_all_before(Instruction* end) {
    const auto [body, number] = SplitBlockAndInsertSimpleForLoop(b_.getInt64(kSlots), end);
    b_.SetInsertPoint(body);
    flush(b_.CreateGEP(slot_type_, slots_, number));
  }

 private:
  Value* sum_of(Value* slot) { return b_.CreateStructGEP(slot_type_, slot, 1); }

  Instruction* only_if(Value* condition) {
    return SplitBlockAndInsertIfThen(condition, b_.GetInsertPoint(), false);
  }

  void flush(Value* slot) {
    Value* place = b_.CreateLoad(b_.getPtrTy(), slot);
    b_.SetInsertPoint(only_if(b_.CreateIsNotNull(place)));
    b_.CreateAtomicRMW(AtomicRMWInst::Add, place, b_.CreateLoad(sum_type_, sum_of(slot)), {},
                       AtomicOrdering::Monotonic);
  }

  IRBuilder<> b_;
  Type* sum_type_;
  StructType* slot_type_;
  Value* slots_;
};

}  // namespace

void allow_private_sum(AtomicRMWInst& addition) {
  if (addition.getType()->getIntegerBitWidth() < 32) return;
  addition.setSyncScopeID(private_scope(addition.getContext()));
}

void keep_sums_private(Function& kernel) {
  const SyncScope::ID scope = private_scope(kernel.getContext());
  MapVector<Type*, SmallVector<AtomicRMWInst*>> additions;
  for (Function& function : *kernel.getParent()) {
    for (Instruction& instruction : instructions(function)) {
      auto* addition = dyn_cast<AtomicRMWInst>(&instruction);
      if (addition == nullptr || addition->getSyncScopeID() != scope) continue;
      addition->setSyncScopeID(SyncScope::System);
      // LLVM turns an addition of a constant zero into another operation.
      if (&function == &kernel && addition->getOperation() == AtomicRMWInst::Add) {
        additions[addition->getType()].push_back(addition);
      }
    }
  }
  SmallVector<Instruction*> returns;
  for (BasicBlock& block : kernel) {
    if (isa<ReturnInst>(block.getTerminator())) returns.push_back(block.getTerminator());
  }
  for (const auto& [type, of_type] : additions) {
    Table table(kernel, type);
    for (AtomicRMWInst* addition : of_type) table.replace(*addition);
    for (Instruction* end : returns) table.flush_all_before(end);
  }
}

}  // namespace sunda::codegen
