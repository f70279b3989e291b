#include "codegen/sharing/shared_loop.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "codegen/sharing/sharing.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

void synchronise(IRBuilder<>& builder) { call_group(builder, kSynchronise, builder.getVoidTy()); }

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

SharedLoop::SharedLoop(const IndependentLoop& independent, ScalarEvolution& evolution,
                       bool is_tentative)
    : is_tentative_(is_tentative), hazards_(independent.hazards()) {
  Loop& loop = independent.loop();
  preheader_ = loop.getLoopPreheader();
  header_ = loop.getHeader();
  latch_ = loop.getLoopLatch();
  exit_ = independent.exit();
  blocks_ = loop.getBlocksVector();
  SCEVExpander expander(evolution, evolution.getDataLayout(), "", /*PreserveLCSSA=*/false);
  const auto on_entry = [&](const SCEV* value) {
    return expander.expandCodeFor(value, nullptr, preheader_->getTerminator());
  };
  last_iteration_ = on_entry(independent.last_iteration());
  conflict_ = independent.emit_conflict_test(expander);
  for (const IndependentLoop::Output& output : independent.outputs()) {
    outputs_.push_back({output, on_entry(output.span.first), on_entry(output.span.step)});
  }
  for (PHINode& phi : header_->phis()) {
    const SCEVAddRecExpr* counter = as_counter(phi, loop, evolution);
    const SCEV* step = counter->getStepRecurrence(evolution);
    // A leap is several steps, and might itself overflow unless they are small.
    const bool small =
        evolution.getSignedRange(step).getMinSignedBits() + 8 < phi.getType()->getIntegerBitWidth();
    counters_.push_back(
        {&phi, on_entry(counter->getStart()), on_entry(step), small && counter->hasNoSignedWrap()});
  }
}

Value* SharedLoop::Counter::steps(IRBuilder<>& builder, Value* count) const {
  return builder.CreateMul(builder.CreateZExtOrTrunc(count, phi->getType()), step);
}

void SharedLoop::distribute(Value* lane, Value* lanes) const {
  IRBuilder<> builder(preheader_->getTerminator());
  synchronise(builder);
  lane = builder.CreateZExt(lane, last_iteration_->getType());
  lanes = builder.CreateZExt(lanes, last_iteration_->getType());
  is_tentative_ ? distribute_tentatively(lane, lanes) : distribute_in_place(lane, lanes);
}

void SharedLoop::distribute_in_place(Value* lane, Value* lanes) const {
  IRBuilder<> builder(preheader_->getTerminator()), at_latch(latch_->getTerminator());
  Type* type = lane->getType();
  const auto unless_conflict = [&](Value* shared, uint64_t alone) {
    return builder.CreateSelect(conflict_, ConstantInt::get(type, alone), shared);
  };
  Value* stride = unless_conflict(lanes, 1);
  Value* takes_part = builder.CreateICmpULE(lane, unless_conflict(last_iteration_, 0));
  Value* ahead = builder.CreateSub(last_iteration_, lane);
  Value* first_repeats = builder.CreateSelect(conflict_, ahead, builder.CreateUDiv(ahead, lanes));
  for (const Counter& counter : counters_) {
    counter.phi->setIncomingValueForBlock(
        preheader_, builder.CreateAdd(counter.start, counter.steps(builder, lane)));
    counter.phi->setIncomingValueForBlock(
        latch_, at_latch.CreateAdd(counter.phi, counter.steps(builder, stride), "", false,
                                   counter.no_signed_wrap));
  }
  ReplaceInstWithInst(preheader_->getTerminator(), BranchInst::Create(header_, exit_, takes_part));
  for (PHINode& phi : exit_->phis()) phi.addIncoming(phi.getIncomingValue(0), preheader_);

  PHINode* repeats = IRBuilder<>(&header_->front()).CreatePHI(type, 2);
  repeats->addIncoming(first_repeats, preheader_);
  repeats->addIncoming(at_latch.CreateSub(repeats, ConstantInt::get(type, 1)), latch_);
  ReplaceInstWithInst(latch_->getTerminator(),
                      BranchInst::Create(exit_, header_, at_latch.CreateIsNull(repeats)));
  builder.SetInsertPoint(exit_, exit_->getFirstInsertionPt());
  synchronise(builder);
}

void SharedLoop::distribute_tentatively(Value* lane, Value* lanes) const {
  Function& function = *header_->getParent();
  const auto new_block = [&](const char* name) {
    return BasicBlock::Create(function.getContext(), name, &function, header_);
  };
  BasicBlock *start = new_block("start"), *failed = new_block("failed"), *vote = new_block("vote"),
             *commit = new_block("commit"), *finish = new_block("finish"),
             *resume = new_block("resume");
  Type* type = lane->getType();
  IRBuilder<> b(preheader_->getTerminator());
  const Variable first(function, type), has_failed(function, b.getInt1Ty());
  first.set(b, ConstantInt::get(type, 0));
  ReplaceInstWithInst(preheader_->getTerminator(), BranchInst::Create(resume, start, conflict_));

  b.SetInsertPoint(start);
  has_failed.set(b, b.getFalse());
  Value* ahead = b.CreateSub(last_iteration_, first.get(b));
  ValueToValueMapTy copies;
  Value* iteration = b.CreateAdd(first.get(b), lane);
  for (const Counter& counter : counters_) {
    copies[counter.phi] = b.CreateAdd(counter.start, counter.steps(b, iteration));
  }
  b.CreateCondBr(b.CreateICmpULE(lane, ahead), copy_iteration(copies, vote, failed), vote);
  for (const auto& [load, loaded_array, stored_array] : hazards_) {
    b.SetInsertPoint(cast<LoadInst>(copies[load]));
    Value* copy = copies.lookup(loaded_array);
    Value* is_same = b.CreateICmpEQ(copy != nullptr ? copy : loaded_array, stored_array);
    has_failed.set(b, b.CreateOr(has_failed.get(b), is_same));
  }

  b.SetInsertPoint(failed);
  has_failed.set(b, b.getTrue());
  b.CreateBr(vote);
  b.SetInsertPoint(vote);
  b.CreateCondBr(call_group(b, kAnyLane, b.getInt1Ty(), has_failed.get(b)), resume, commit);

  b.SetInsertPoint(commit);
  first.set(b, b.CreateAdd(first.get(b), lanes));
  b.SetInsertPoint(b.CreateCondBr(b.CreateICmpULT(ahead, lanes), finish, start));
  IRBuilder<> at_start(start->getTerminator());
  for (const Output& output : outputs_) defer(output, copies, iteration, at_start, b);

  b.SetInsertPoint(finish);
  synchronise(b);
  b.CreateBr(exit_);
  for (PHINode& phi : exit_->phis()) phi.addIncoming(phi.getIncomingValueForBlock(latch_), finish);

  b.SetInsertPoint(resume);
  synchronise(b);
  for (const Counter& counter : counters_) {
    counter.phi->setIncomingValueForBlock(
        preheader_, b.CreateAdd(counter.start, counter.steps(b, first.get(b))));
  }
  b.CreateBr(header_);
  header_->replacePhiUsesWith(preheader_, resume);
}

/// Keeps an iteration's element in a variable, from where `start` is to where `commit` is.
void SharedLoop::defer(const Output& output, ValueToValueMapTy& copies, Value* iteration,
                       IRBuilder<>& start, IRBuilder<>& commit) {
  Function& function = *start.GetInsertBlock()->getParent();
  Type* type = output.accesses.span.type;
  const Variable is_stored(function, start.getInt1Ty()), element(function, type);
  is_stored.set(start, start.getFalse());
  element.set(start, Constant::getNullValue(type));
  for (LoadInst* original : output.accesses.loads) {
    auto* load = cast<LoadInst>(copies[original]);
    IRBuilder<> b(load->getNextNode());
    Value* latest = b.CreateSelect(is_stored.get(b), element.get(b), load);
    load->replaceUsesWithIf(latest, [&](const Use& use) { return use.getUser() != latest; });
  }
  for (StoreInst* original : output.accesses.stores) {
    auto* store = cast<StoreInst>(copies[original]);
    IRBuilder<> b(store);
    is_stored.set(b, b.getTrue());
    element.set(b, store->getValueOperand());
    store->eraseFromParent();
  }
  Instruction* rest = &*commit.GetInsertPoint();
  commit.SetInsertPoint(SplitBlockAndInsertIfThen(is_stored.get(commit), rest, false));
  Value* offset =
      commit.CreateMul(commit.CreateZExt(iteration, output.step->getType()), output.step);
  commit.CreateStore(element.get(commit), commit.CreatePtrAdd(output.first, offset));
  commit.SetInsertPoint(rest);
}

/// `copies` has the counters' values. Gives the first block.
BasicBlock* SharedLoop::copy_iteration(ValueToValueMapTy& copies, BasicBlock* done,
                                       BasicBlock* failed) const {
  SmallVector<BasicBlock*> blocks;
  SmallVector<Value*> counter_values;
  for (const Counter& counter : counters_) counter_values.push_back(copies[counter.phi]);
  for (BasicBlock* block : blocks_) {
    for (BasicBlock* next : successors(block)) {
      if (!is_contained(blocks_, next)) copies[next] = failed;
    }
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", block->getParent()));
  }
  for (const auto [counter, value] : zip(counters_, counter_values)) {
    cast<PHINode>(copies[counter.phi])->eraseFromParent();
    copies[counter.phi] = value;
  }
  remapInstructionsInBlocks(blocks, copies);
  ReplaceInstWithInst(cast<BasicBlock>(copies[latch_])->getTerminator(), BranchInst::Create(done));
  return cast<BasicBlock>(copies[header_]);
}

}  // namespace sunda::codegen
