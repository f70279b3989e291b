#include "codegen/gpu/overlap.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <map>

#include "codegen/gpu/nvptx.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// In instructions, for all the iterations that run at once.
constexpr size_t kLargestBlock = 960;
constexpr size_t kMostIterations = 8, kInstructionsPerRegister = 3;
/// A loop that is known to be shorter would gain little.
constexpr unsigned kLeastTrips = 16;

/// Puts each instruction as early as its operands allow. Requires: the block has no effects.
void interleave(BasicBlock& block) {
  DenseMap<const Value*, int> depths;
  std::multimap<int, Instruction*> by_depth;
  for (Instruction& instruction : block) {
    int depth = 0;
    for (const Value* operand : instruction.operands()) depth = std::max(depth, depths[operand]);
    by_depth.emplace(depths[&instruction] = depth + 1, &instruction);
  }
  for (const auto& [depth, instruction] : by_depth) instruction->moveBefore(block, block.end());
}

/// As one chain, in the block's order, the checks need one register for a condition. If they need
/// more than the GPU's seven, its assembler runs the iterations one after another again.
Value* all_hold(IRBuilder<>& builder, ArrayRef<Value*> checks) {
  SmallPtrSet<Value*, 32> left(checks.begin(), checks.end());
  SmallVector<Value*> in_order;
  for (Instruction& instruction : *builder.GetInsertBlock()) {
    if (left.erase(&instruction)) in_order.push_back(&instruction);
  }
  copy_if(checks, std::back_inserter(in_order), [&](Value* check) { return left.erase(check); });
  return in_order.empty() ? builder.getTrue() : builder.CreateAnd(in_order);
}

}  // namespace

std::optional<Overlap> Overlap::plan(Loop& loop, LoopInfo& loops, ScalarEvolution& evolution) {
  const unsigned most_trips = evolution.getSmallConstantMaxTripCount(&loop);
  if (most_trips != 0 && most_trips < kLeastTrips) return std::nullopt;
  const std::optional<LoopCount> count = count_loop(loop, evolution);
  if (!count) return std::nullopt;
  std::optional<FlatBody> body = FlatBody::analyse(loop, *count, loops, evolution);
  if (!body || 2 * body->size() > kLargestBlock) return std::nullopt;
  SCEVExpander expander(evolution, evolution.getDataLayout(), "");
  Instruction* entry = loop.getLoopPreheader()->getTerminator();
  Value* repeats = expander.expandCodeFor(count->repeats, nullptr, entry);
  return Overlap(loop, std::move(*body), IRBuilder<>(entry).CreateFreeze(repeats));
}

/// Each pass through `step` takes `width` iterations, by `quick` or else by the old loop, so lanes
/// that part meet again at `stepped`. The loop's last iteration is always the old loop's.
void Overlap::apply() const {
  BasicBlock *preheader = loop_->getLoopPreheader(), *header = loop_->getHeader(),
             *latch = loop_->getLoopLatch();
  LLVMContext& context = header->getContext();
  const auto new_block = [&](const char* name) {
    return BasicBlock::Create(context, name, header->getParent(), header);
  };
  BasicBlock *step = new_block("step"), *quick = new_block("quick"), *slow = new_block("slow"),
             *again = new_block("again"), *stepped = new_block("stepped");
  MDNode* usually = MDBuilder(context).createLikelyBranchWeights();
  const size_t width = std::bit_floor(std::min(kLargestBlock / body_.size(), kMostIterations));
  ask_for_registers(*header->getParent(), width * body_.size() / kInstructionsPerRegister);
  Value* stride = ConstantInt::get(repeats_->getType(), width);

  IRBuilder<> b(step);
  FlatBody::State before;
  for (const PHINode& phi : header->phis()) before.values.push_back(b.CreatePHI(phi.getType(), 2));
  PHINode* repeats = b.CreatePHI(repeats_->getType(), 2);
  b.CreateCondBr(b.CreateICmpUGE(repeats, stride), quick, slow, usually);

  b.SetInsertPoint(quick);
  FlatBody::State after = before;
  for (size_t k = 0; k < width; ++k) body_.build(b, after);
  interleave(*quick);
  b.CreateCondBr(b.CreateFreeze(all_hold(b, after.checks)), stepped, slow, usually);
  IRBuilder<>(slow).CreateBr(header);

  b.SetInsertPoint(stepped);
  for (const auto [phi, start, result] : zip(header->phis(), before.values, after.values)) {
    PHINode* next = b.CreatePHI(phi.getType(), 2);
    next->addIncoming(result, quick);
    next->addIncoming(phi.getIncomingValueForBlock(latch), again);
    cast<PHINode>(start)->addIncoming(phi.getIncomingValueForBlock(preheader), preheader);
    cast<PHINode>(start)->addIncoming(next, stepped);
    phi.setIncomingValueForBlock(preheader, start);
  }
  repeats->addIncoming(repeats_, preheader);
  repeats->addIncoming(b.CreateSub(repeats, stride), stepped);
  b.CreateBr(step);

  header->replacePhiUsesWith(preheader, slow);
  header->replacePhiUsesWith(latch, again);
  preheader->getTerminator()->replaceSuccessorWith(header, step);
  latch->getTerminator()->replaceSuccessorWith(header, again);
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);

  PHINode* turns = IRBuilder<>(&header->front()).CreatePHI(b.getInt32Ty(), 2);
  b.SetInsertPoint(again);
  Value* turns_left = b.CreateSub(turns, b.getInt32(1));
  turns->addIncoming(b.getInt32(width), slow);
  turns->addIncoming(turns_left, again);
  MDNode* once = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  b.CreateCondBr(b.CreateIsNull(turns_left), stepped, header)
      ->setMetadata(LLVMContext::MD_loop,
                    makePostTransformationMetadata(context, nullptr, {}, once));
}

}  // namespace sunda::codegen
