#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <cmath>

#include "codegen/widen/group_builder.h"
#include "codegen/widen/widen.h"

namespace sunda::codegen {

using namespace llvm;

namespace {

bool is_mask(const Value& value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

/// The element size of the comparisons in the deepest loops, from which masks come.
unsigned compared_bits(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  double balance = 0;
  for (const Instruction& instruction : instructions(function)) {
    if (!isa<CmpInst>(instruction) || !is_mask(instruction)) continue;
    const double weight = std::pow(8, loops.getLoopDepth(instruction.getParent()));
    balance += instruction.getOperand(0)->getType()->getScalarSizeInBits() > 32 ? weight : -weight;
  }
  return balance > 0 ? 64 : 32;
}

class MaskPromoter {
 public:
  explicit MaskPromoter(Function& function) : function_(function), bits_(compared_bits(function)) {}

  void promote() {
    SmallVector<Use*> crossing;
    SmallVector<PHINode*> phis;
    for (Instruction& instruction : instructions(function_)) {
      if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        if (is_mask(*phi)) phis.push_back(phi);
        continue;
      }
      for (Use& operand : instruction.operands()) {
        const auto* source = dyn_cast<Instruction>(operand);
        if (source && is_mask(*source) &&
            (isa<PHINode>(source) || source->getParent() != instruction.getParent())) {
          crossing.push_back(&operand);
        }
      }
    }
    for (PHINode* phi : phis) {
      promoted_[phi] = PHINode::Create(promoted_type(*phi), 2, "", phi->getIterator());
    }
    for (Use* use : crossing) {
      use->set(IRBuilder<>(cast<Instruction>(use->getUser())).CreateIsNeg(promoted(use->get())));
    }
    for (PHINode* phi : phis) {
      for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks())) {
        Value* incoming = promoted(value);
        cast<PHINode>(promoted_[phi])->addIncoming(incoming, from);
      }
    }
    for (PHINode* phi : phis) phi->replaceAllUsesWith(PoisonValue::get(phi->getType()));
    for (PHINode* phi : phis) phi->eraseFromParent();
  }

 private:
  Type* promoted_type(const Value& mask) const { return mask.getType()->getWithNewBitWidth(bits_); }

  Value* promoted(Value* mask) {
    Value*& known = promoted_[mask];
    if (known) return known;
    auto* source = dyn_cast<Instruction>(mask);
    IRBuilder<> builder(source ? source->getNextNode() : &function_.front().front());
    return known = builder.CreateSExt(mask, promoted_type(*mask));
  }

  Function& function_;
  unsigned bits_;
  DenseMap<Value*, Value*> promoted_;
};

}  // namespace

void promote_masks(Module& module, TargetMachine& machine) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    if (!widening::has_mask_registers(machine.getTargetTransformInfo(function),
                                      module.getContext())) {
      MaskPromoter(function).promote();
    }
  }
}

}  // namespace sunda::codegen
