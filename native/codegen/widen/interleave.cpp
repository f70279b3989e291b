#include "codegen/widen/interleave.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

constexpr const char* kMark = "sunda.interleaved";

/// False if `address` is used for anything but plain accesses of `size` bytes.
bool find_accesses(Value* address, uint64_t size, SmallVectorImpl<Instruction*>& accesses) {
  return all_of(address->users(), [&](User* user) {
    if (isa<GetElementPtrInst>(user)) return find_accesses(user, size, accesses);
    auto* access = cast<Instruction>(user);
    if (!isa<LoadInst, StoreInst>(access) || access->isAtomic() || access->isVolatile())
      return false;
    accesses.push_back(access);
    const bool is_stored = isa<StoreInst>(access) && access->getOperand(0) == address;
    return !is_stored && getLoadStoreAlignment(access).value() >= size &&
           access->getDataLayout().getTypeAllocSize(getLoadStoreType(access)) == size;
  });
}

/// The index of the element that `address` points to, in the array that it is derived from.
Value* index_of(IRBuilder<>& b, Value* address, uint64_t size) {
  auto* step = dyn_cast<GetElementPtrInst>(address);
  if (!step) return b.getInt32(0);
  const DataLayout& layout = step->getDataLayout();
  Value* before = index_of(b, step->getPointerOperand(), size);
  Value* own = step->getOperand(1);
  if (step->getNumIndices() != 1 || layout.getTypeAllocSize(step->getSourceElementType()) != size) {
    own = b.CreateAShr(emitGEPOffset(&b, layout, step), Log2_64(size));
  }
  auto* extension = dyn_cast<CastInst>(own);
  if (extension && extension->getSrcTy()->isIntegerTy(32)) own = extension->getOperand(0);
  return b.CreateAdd(before, b.CreateTrunc(own, b.getInt32Ty()));
}

void interleave(AllocaInst& variable) {
  if (!variable.getAllocatedType()->isArrayTy()) return;
  Type* element = variable.getAllocatedType()->getArrayElementType();
  const uint64_t size = variable.getDataLayout().getTypeAllocSize(element);
  SmallVector<Instruction*> accesses;
  if (!isPowerOf2_64(size) || !find_accesses(&variable, size, accesses)) return;
  for (Instruction* access : accesses) {
    IRBuilder<> b(access);
    const auto call = [&](StringRef name) {
      return b.CreateCall(access->getModule()->getOrInsertFunction(name, b.getInt32Ty()));
    };
    Use& address = access->getOperandUse(isa<LoadInst>(access) ? 0 : 1);
    Value* index = index_of(b, address, size);
    Value* row = b.CreateMul(index, call("sunda_lanes"));
    Value* place = b.CreateZExt(b.CreateAdd(row, call("sunda_lane")), b.getInt64Ty(), "", true);
    Value* unused = address;
    address = b.CreateGEP(element, &variable, place);
    isa<LoadInst>(access) ? cast<LoadInst>(access)->setAlignment(Align(size))
                          : cast<StoreInst>(access)->setAlignment(Align(size));
    RecursivelyDeleteTriviallyDeadInstructions(unused);
  }
  variable.setMetadata(kMark, MDNode::get(variable.getContext(), {}));
}

}  // namespace

void interleave_arrays(Function& kernel) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : kernel.getEntryBlock()) {
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
  }
  for (AllocaInst* variable : variables) interleave(*variable);
}

bool is_interleaved(const Value* address) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  return variable && variable->hasMetadata(kMark);
}

}  // namespace sunda::codegen::widening
