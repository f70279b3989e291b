#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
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
    SmallVector<Use*> uses;
    SmallVector<PHINode*> phis;
    for (Instruction& instruction : instructions(function_)) {
      if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        if (is_mask(*phi)) phis.push_back(phi);
        continue;
      }
      for (Use& operand : instruction.operands()) {
        if (isa<Instruction>(operand) && is_mask(*operand)) uses.push_back(&operand);
      }
    }
    for (PHINode* phi : phis) {
      promoted_[phi] = PHINode::Create(promoted_type(*phi), 2, "", phi->getIterator());
    }
    for (Use* use : uses) promoted(use->get());
    for (Use* use : uses) rewrite(*use);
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
    if (Value* known = promoted_.lookup(mask)) return known;
    auto* source = dyn_cast<Instruction>(mask);
    IRBuilder<> builder(source ? source->getNextNode() : &function_.front().front());
    Value* result = source ? combine(builder, *source) : nullptr;
    return promoted_[mask] = result ? result : builder.CreateSExt(mask, promoted_type(*mask));
  }

  /// Null unless the mask is made of other masks.
  Value* combine(IRBuilder<>& builder, Instruction& mask) {
    using namespace PatternMatch;
    Value *a = nullptr, *b = nullptr;
    const bool is_and = match(&mask, m_LogicalAnd(m_Value(a), m_Value(b)));
    const bool is_or = !is_and && match(&mask, m_LogicalOr(m_Value(a), m_Value(b)));
    if (!is_and && !is_or && !match(&mask, m_Xor(m_Value(a), m_Value(b)))) return nullptr;
    Value* first = promoted(a);
    Value* second = isa<SelectInst>(mask) ? builder.CreateFreeze(promoted(b)) : promoted(b);
    return builder.CreateBinOp(is_and  ? Instruction::And
                               : is_or ? Instruction::Or
                                       : Instruction::Xor,
                               first, second);
  }

  void rewrite(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    IRBuilder<> builder(user);
    Value* lanes = promoted(use.get());
    use.set(builder.CreateIsNeg(lanes));
    // To find whether any lane is set, the registers need not be packed.
    for (User* next :
         isa<BitCastInst>(user) ? SmallVector<User*>(user->users()) : SmallVector<User*>()) {
      auto* test = dyn_cast<ICmpInst>(next);
      if (!test || !test->isEquality() ||
          !PatternMatch::match(test->getOperand(1), PatternMatch::m_Zero()))
        continue;
      Value* any = builder.CreateIsNotNull(builder.CreateOrReduce(lanes));
      test->replaceAllUsesWith(test->getPredicate() == ICmpInst::ICMP_NE ? any
                                                                         : builder.CreateNot(any));
    }
  }

  Function& function_;
  unsigned bits_;
  DenseMap<Value*, Value*> promoted_;
};

}  // namespace

void zero_idle_lanes(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      // There poison stands for lanes that are replaced or dropped.
      if (isa<InsertElementInst, ShuffleVectorInst>(instruction)) continue;
      for (Use& operand : instruction.operands()) {
        auto* constant = dyn_cast<Constant>(operand);
        if (constant == nullptr || is_mask(*constant) || !constant->containsUndefOrPoisonElement())
          continue;
        Type* type = constant->getType();
        Type* part = isa<UndefValue>(constant) ? type : type->getScalarType();
        operand = Constant::replaceUndefsWith(constant, Constant::getNullValue(part));
      }
    }
  }
}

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
