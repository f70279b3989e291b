#include "codegen/sharing/shared_loop.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace sunda::codegen {
namespace {

using namespace llvm;

/// In instructions.
constexpr size_t kLightIteration = 60;

void synchronise(IRBuilder<>& builder) {
  call_group(builder, "sunda_synchronise", builder.getVoidTy());
}

/// Its check may be gone, because the iteration before would have ended the loop.
void disarm_division(Instruction& division) {
  if (isSafeToSpeculativelyExecute(&division)) return;
  IRBuilder<> b(&division);
  auto* type = cast<IntegerType>(division.getType());
  Value *dividend = b.CreateFreeze(division.getOperand(0)),
        *divisor = b.CreateFreeze(division.getOperand(1));
  Value* traps = b.CreateIsNull(divisor);
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value* is_least = b.CreateICmpEQ(dividend, ConstantInt::get(type, type->getSignBit()));
    traps = b.CreateOr(
        traps, b.CreateAnd(is_least, b.CreateICmpEQ(divisor, ConstantInt::getSigned(type, -1))));
  }
  division.setOperand(0, dividend);
  division.setOperand(1, b.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
}

/// A local variable, which a later pass turns into values.
class Variable {
 public:
  Variable(Function& function, Type* type)
      : slot_(IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type)) {}

  Value* get(IRBuilder<>& builder) const {
    return builder.CreateLoad(slot_->getAllocatedType(), slot_);
  }
  void set(IRBuilder<>& builder, Value* value) const { builder.CreateStore(value, slot_); }

 private:
  AllocaInst* slot_;
};

}  // namespace

Value* call_group(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const SmallVector<Type*> parameters(map_range(arguments, std::mem_fn(&Value::getType)));
  Module* module = builder.GetInsertBlock()->getModule();
  CallInst* made = builder.CreateCall(
      module->getOrInsertFunction(name, FunctionType::get(result, parameters, false)), arguments);
  if (!name.starts_with("sunda_lane")) made->setConvergent();
  return made;
}

SharedLoop::SharedLoop(const IndependentLoop& independent, ScalarEvolution& evolution)
    : is_tentative_(independent.is_tentative()), hazards_(independent.hazards()) {
  Loop& loop = independent.loop();
  preheader_ = loop.getLoopPreheader();
  header_ = loop.getHeader();
  latch_ = loop.getLoopLatch();
  blocks_ = loop.getBlocksVector();
  is_light_ = loop.isInnermost() && !is_tentative_ && size_of(loop) <= kLightIteration;

  SCEVExpander expander(evolution, evolution.getDataLayout(), "", /*PreserveLCSSA=*/false);
  const auto on_entry = [&](const SCEV* value) {
    return expander.expandCodeFor(value, nullptr, preheader_->getTerminator());
  };
  conflict_ = independent.emit_conflict_test(expander);
  for (const IndependentLoop::Output& output : independent.outputs()) {
    outputs_.emplace_back(output, Series{on_entry(output.span.first), on_entry(output.span.step)});
  }
  const auto series_of = [&](const SCEVAddRecExpr* path) {
    return Series{on_entry(path->getStart()), on_entry(path->getStepRecurrence(evolution))};
  };
  for (PHINode& phi : header_->phis())
    counters_.emplace_back(&phi, series_of(as_counter(phi, loop, evolution)));
  if (independent.last_iteration() == nullptr) return;

  last_iteration_ = on_entry(independent.last_iteration());
  exit_ = independent.exit();
  IRBuilder<> builder(preheader_->getTerminator());
  for (PHINode& phi : exit_->phis()) {
    Value* result = phi.getIncomingValueForBlock(latch_);
    if (!loop.isLoopInvariant(result))
      result = series_of(as_counter(*result, loop, evolution)).at(builder, last_iteration_);
    results_.emplace_back(&phi, result);
  }
}

Value* SharedLoop::Series::at(IRBuilder<>& builder, Value* iteration) const {
  Value* way = builder.CreateMul(builder.CreateZExtOrTrunc(iteration, step->getType()), step);
  return first->getType()->isPointerTy() ? builder.CreatePtrAdd(first, way)
                                         : builder.CreateAdd(first, way);
}

class SharedLoop::Dealer {
 public:
  Dealer(const SharedLoop& loop, Value* lane, Value* lanes, int turns)
      : loop_(loop),
        function_(*loop.header_->getParent()),
        type_(is_counted() ? loop.last_iteration_->getType()
                           : Type::getInt64Ty(function_.getContext())),
        b_(loop.preheader_->getTerminator()),
        lane_(b_.CreateZExt(lane, type_)),
        lanes_(b_.CreateZExt(lanes, type_)),
        turns_(turns) {}

  void run() {
    BasicBlock *start = new_block("start"), *commit = new_block("commit"),
               *resume = new_block("resume");
    synchronise(b_);
    first_.set(b_, ConstantInt::get(type_, 0));
    ReplaceInstWithInst(loop_.preheader_->getTerminator(),
                        BranchInst::Create(resume, start, loop_.conflict_));

    b_.SetInsertPoint(start);
    has_failed_.set(b_, b_.getFalse());
    Value* first = first_.get(b_);
    Value* ahead = is_counted() ? b_.CreateSub(loop_.last_iteration_, first) : nullptr;
    IRBuilder<> committer(commit);
    Value* stride = committer.CreateMul(lanes_, ConstantInt::get(type_, turns_));
    first_.set(committer, committer.CreateAdd(first, stride));
    committer.SetInsertPoint(
        is_counted()
            ? committer.CreateCondBr(committer.CreateICmpULT(ahead, stride), add_finish(), start)
            : committer.CreateBr(start));
    for (int turn = 0; turn < turns_; ++turn) {
      Value* offset = b_.CreateAdd(lane_, b_.CreateMul(lanes_, ConstantInt::get(type_, turn)));
      add_iteration(first, offset, ahead, committer);
    }
    b_.CreateCondBr(loop_.is_tentative_
                        ? call_group(b_, "sunda_any_lane", b_.getInt1Ty(), has_failed_.get(b_))
                        : b_.getFalse(),
                    resume, commit);

    b_.SetInsertPoint(resume);
    synchronise(b_);
    for (const auto& [phi, series] : loop_.counters_)
      phi->setIncomingValueForBlock(loop_.preheader_, series.at(b_, first_.get(b_)));
    b_.CreateBr(loop_.header_);
    loop_.header_->replacePhiUsesWith(loop_.preheader_, resume);
  }

 private:
  bool is_counted() const { return loop_.last_iteration_ != nullptr; }

  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(function_.getContext(), name, &function_, loop_.header_);
  }

  BasicBlock* add_finish() {
    BasicBlock* finish = new_block("finish");
    IRBuilder<> b(finish);
    synchronise(b);
    b.CreateBr(loop_.exit_);
    for (const auto& [phi, result] : loop_.results_) phi->addIncoming(result, finish);
    return finish;
  }

  /// Branches would keep several turns from overlapping. So there a lane that is past the end
  /// repeats the last iteration, and only its stores are left out.
  void add_iteration(Value* first, Value* offset, Value* ahead, IRBuilder<>& committer) {
    Value* exists = is_counted() ? b_.CreateICmpULE(offset, ahead) : b_.getTrue();
    if (turns_ > 1) offset = b_.CreateBinaryIntrinsic(Intrinsic::umin, offset, ahead);
    Value* iteration = b_.CreateAdd(first, offset);
    BasicBlock *failed = new_block("failed"), *done = new_block("done");
    ValueToValueMapTy copies;
    BasicBlock* body = copy_body(iteration, copies, done, failed);
    for (const auto& [output, addresses] : loop_.outputs_)
      defer(output, copies, exists, addresses.at(b_, iteration), committer);
    b_.CreateCondBr(turns_ > 1 ? b_.getTrue() : exists, body, done);

    for (const auto& [load, loaded_array, stored_array] : loop_.hazards_) {
      auto* risky = cast<LoadInst>(copies[load]);
      BasicBlock *before = risky->getParent(), *after = before->splitBasicBlock(risky);
      before->getTerminator()->eraseFromParent();
      b_.SetInsertPoint(before);
      Value* copy = copies.lookup(loaded_array);
      Value* is_same = b_.CreateICmpEQ(copy != nullptr ? copy : loaded_array, stored_array);
      b_.CreateCondBr(is_same, failed, after,
                      MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
    }
    b_.SetInsertPoint(failed);
    has_failed_.set(b_, b_.getTrue());
    b_.CreateBr(done);
    b_.SetInsertPoint(done);
  }

  /// Gives the first block.
  BasicBlock* copy_body(Value* iteration, ValueToValueMapTy& copies, BasicBlock* done,
                        BasicBlock* failed) {
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : loop_.blocks_) {
      for (BasicBlock* next : successors(block)) {
        if (!is_contained(loop_.blocks_, next)) copies[next] = failed;
      }
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", &function_));
    }
    for (const auto& [phi, series] : loop_.counters_) {
      cast<PHINode>(copies[phi])->eraseFromParent();
      copies[phi] = series.at(b_, iteration);
    }
    remapInstructionsInBlocks(blocks, copies);
    for (BasicBlock* block : blocks) {
      for (Instruction& instruction : *block) {
        if (loop_.is_tentative_ && instruction.isIntDivRem()) disarm_division(instruction);
        if (!is_counted()) instruction.dropPoisonGeneratingFlags();
      }
    }
    auto* header = cast<BasicBlock>(copies[loop_.header_]);
    Instruction* again = cast<BasicBlock>(copies[loop_.latch_])->getTerminator();
    if (is_counted()) {
      ReplaceInstWithInst(again, BranchInst::Create(done));
    } else {
      again->replaceSuccessorWith(header, done);
    }
    return header;
  }

  /// Keeps an iteration's element in a variable, until `committer` stores it.
  void defer(const IndependentLoop::Output& output, ValueToValueMapTy& copies, Value* exists,
             Value* address, IRBuilder<>& committer) {
    const Variable is_stored(function_, b_.getInt1Ty()), element(function_, output.span.type);
    is_stored.set(b_, b_.getFalse());
    element.set(b_, Constant::getNullValue(output.span.type));
    for (LoadInst* original : output.loads) {
      auto* load = cast<LoadInst>(copies[original]);
      IRBuilder<> b(load->getNextNode());
      Value* latest = b.CreateSelect(is_stored.get(b), element.get(b), load);
      load->replaceUsesWithIf(latest, [&](const Use& use) { return use.getUser() != latest; });
    }
    for (StoreInst* original : output.stores) {
      auto* store = cast<StoreInst>(copies[original]);
      IRBuilder<> b(store);
      is_stored.set(b, b.getTrue());
      element.set(b, store->getValueOperand());
      store->eraseFromParent();
    }
    Instruction* rest = &*committer.GetInsertPoint();
    Value* is_due = committer.CreateAnd(is_stored.get(committer), exists);
    committer.SetInsertPoint(SplitBlockAndInsertIfThen(is_due, rest, /*Unreachable=*/false));
    committer.CreateStore(element.get(committer), address);
    committer.SetInsertPoint(rest);
  }

  const SharedLoop& loop_;
  Function& function_;
  Type* type_;
  IRBuilder<> b_;
  Value *lane_, *lanes_;
  const int turns_;
  /// The first iteration that is not yet committed, and whether this lane's try has failed.
  const Variable first_{function_, type_}, has_failed_{function_, b_.getInt1Ty()};
};

void SharedLoop::distribute(Value* lane, Value* lanes, int turns) const {
  Dealer(*this, lane, lanes, turns).run();
}

}  // namespace sunda::codegen
