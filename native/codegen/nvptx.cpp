#include "codegen/nvptx.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr unsigned kGlobalSpace = 1;

void insert_fence(Instruction* before) {
  IRBuilder<>(before).CreateIntrinsic(Intrinsic::nvvm_membar_gl, {}, {});
}

/// The back end knows only relaxed atomics. A fence on the ordered side of one makes up the rest.
void fence_around(Instruction& access, AtomicOrdering ordering) {
  if (isReleaseOrStronger(ordering)) insert_fence(&access);
  if (isAcquireOrStronger(ordering)) insert_fence(access.getNextNode());
}

template <typename Access>
void relax(Access& access) {
  if (!access.isAtomic()) return;
  fence_around(access, access.getOrdering());
  access.setOrdering(AtomicOrdering::Monotonic);
}

struct Legaliser : InstVisitor<Legaliser> {
  static void visitLoadInst(LoadInst& load) { relax(load); }
  static void visitStoreInst(StoreInst& store) { relax(store); }
  static void visitAtomicRMWInst(AtomicRMWInst& update) { relax(update); }

  static void visitAtomicCmpXchgInst(AtomicCmpXchgInst& exchange) {
    fence_around(exchange, exchange.getMergedOrdering());
    exchange.setSuccessOrdering(AtomicOrdering::Monotonic);
    exchange.setFailureOrdering(AtomicOrdering::Monotonic);
  }

  static void visitFenceInst(FenceInst& fence) {
    insert_fence(&fence);
    fence.eraseFromParent();
  }

  /// The back end spreads the address space from this cast to the accesses.
  static void visitIntToPtrInst(IntToPtrInst& address) {
    IRBuilder<> builder(&address);
    Value* global = builder.CreateIntToPtr(address.getOperand(0), builder.getPtrTy(kGlobalSpace));
    address.replaceAllUsesWith(builder.CreateAddrSpaceCast(global, address.getType()));
    address.eraseFromParent();
  }
};

void annotate(Function& kernel, StringRef key, Metadata* value) {
  LLVMContext& context = kernel.getContext();
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          context, {ValueAsMetadata::get(&kernel), MDString::get(context, key), value}));
}

}  // namespace

void make_gpu_entry(Function& kernel, size_t bytes) {
  LLVMContext& context = kernel.getContext();
  kernel.addParamAttr(
      0, Attribute::getWithByValType(context, ArrayType::get(Type::getInt8Ty(context), bytes)));
  kernel.setConvergent();
  Metadata* one = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  annotate(kernel, "kernel", one);
  // Otherwise each thread would copy the argument before passing its address to a function.
  annotate(kernel, "grid_constant", MDNode::get(context, {one}));
}

void legalise_for_gpu(Module& module) { Legaliser().visit(module); }

}  // namespace sunda::codegen
