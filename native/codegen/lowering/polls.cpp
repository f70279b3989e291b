#include "codegen/lowering/polls.h"

#include "compiler/interval.h"
#include "device_code/abi.h"

namespace sunda::lowering {

using namespace llvm;
using ir::Op;

void Polls::lower(const ir::Value& poll) {
  const Target& target = b_.kernel.target;
  if (!target.polls || b_.is_proved(poll, kBrief)) return;
  const ir::Block* body = target.form == Form::kByIteration ? body_after(*poll.block) : nullptr;
  if (body != nullptr) {
    restarts_[body->id] = {&poll};
    return;
  }
  const auto in_place = [&] {
    pause(poll);
    return nullptr;
  };
  b_.only_if(must_pause(), in_place, b_.odds(false));
}

/// Null unless the block heads a loop, only tests whether that goes on, and can do so twice.
const ir::Block* Polls::body_after(const ir::Block& header) const {
  const auto can_repeat = [](const ir::Value* value) {
    return value->is_arithmetic() || value->is(Op::kPhi) || value->is(Op::kPoll) ||
           value->is(Op::kLength) || value->is(Op::kLoadField) || value->is(Op::kLoadElement) ||
           value->is(Op::kGuard) || value->is(Op::kBranch);
  };
  if (!graph_.is_header(header.id) || !all_of(header.values, can_repeat)) return nullptr;
  const auto stays = [&](const ir::Block* next) { return graph_.contains(header.id, next->id); };
  if (count_if(header.successors, stays) != 1) return nullptr;
  const ir::Block* body = *find_if(header.successors, stays);
  return body->predecessors.size() == 1 ? body : nullptr;
}

void Polls::enter(const ir::Block& block) {
  const auto restart = restarts_.find(block.id);
  if (restart == restarts_.end()) return;
  BasicBlock *pausing = b_.new_block(), *rest = b_.new_block();
  b_.CreateCondBr(must_pause(), pausing, rest, b_.odds(false));
  b_.SetInsertPoint(pausing);
  pause(*restart->second.poll);
  restart->second.paused = b_.GetInsertBlock();
  b_.SetInsertPoint(rest);
}

void Polls::finish(ArrayRef<BasicBlock*> starts, ArrayRef<BasicBlock*> ends) {
  for (const auto& [id, restart] : restarts_) {
    const ir::Block& header = *restart.poll->block;
    BasicBlock *before = ends[header.predecessors[0]->id], *inner = starts[header.id];
    BasicBlock* outer = b_.new_block();
    b_.SetInsertPoint(outer);
    for (PHINode& phi : inner->phis()) {
      PHINode* start = b_.CreatePHI(phi.getType(), 2);
      start->addIncoming(phi.getIncomingValueForBlock(before), before);
      start->addIncoming(&phi, restart.paused);
      phi.setIncomingValueForBlock(before, start);
    }
    b_.CreateBr(inner);
    inner->replacePhiUsesWith(before, outer);
    before->getTerminator()->replaceSuccessorWith(inner, outer);
    IRBuilder<>(restart.paused).CreateBr(outer);
  }
}

Value* Polls::must_pause() {
  Value* control = b_.launch_member(offsetof(abi::Launch, control), b_.getInt64Ty());
  return b_.call("sunda_must_pause", b_.getInt1Ty(), b_.CreateIntToPtr(control, b_.getPtrTy()));
}

void Polls::pause(const ir::Value& poll) {
  b_.call("sunda_pause", b_.getVoidTy(), b_.launch);
  addresses_.reload(poll);
}

}  // namespace sunda::lowering
