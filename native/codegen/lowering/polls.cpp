#include "codegen/lowering/polls.h"

#include "compiler/interval.h"
#include "device_code/abi.h"

namespace sunda::lowering {

using namespace llvm;
using ir::Op;

Polls::Polls(Emitter& b, ArrayAddresses& addresses, const ir::Function& function)
    : b_(b), addresses_(addresses), graph_(function.graph()) {
  // With an iteration in each lane, lanes part only inside loops that do not pause.
  if (b.kernel.target.form == Form::kByIteration) return;
  for (const ir::Block* pausing : function.blocks) {
    if (none_of(pausing->values, [&](const ir::Value* value) { return may_pause(*value); }))
      continue;
    for (const ir::Block* block : drop_begin(function.blocks)) {
      if (may_wait_through(*block, *pausing)) waited_for_.insert(block);
    }
  }
}

bool Polls::may_pause(const ir::Value& value) const {
  if (!b_.kernel.target.polls) return false;
  return value.is(Op::kCall) || (value.is(Op::kPoll) && !b_.is_proved(value, kBrief));
}

/// A vector finishes all that a block dominates, and each loop, before it turns to other lanes.
bool Polls::may_wait_through(const ir::Block& block, const ir::Block& pausing) const {
  const auto is_left_behind = [&](const ir::Block* from) {
    for (int loop = graph_.loop_of(from->id);
         loop != Graph::kNone && !graph_.contains(loop, block.id);
         loop = graph_.parent_loop(loop)) {
      if (graph_.contains(loop, pausing.id)) return true;
    }
    return false;
  };
  const int fork = graph_.dominator_of(block.id), loop = graph_.loop_of(block.id);
  const bool is_beside = fork != pausing.id && graph_.dominates(fork, pausing.id) &&
                         !graph_.dominates(block.id, pausing.id) &&
                         (loop == Graph::kNone || graph_.contains(loop, pausing.id));
  return is_beside || any_of(block.predecessors, is_left_behind);
}

void Polls::lower(const ir::Value& poll) {
  if (!may_pause(poll)) return;
  const ir::Block* body =
      b_.kernel.target.form == Form::kByIteration ? body_after(*poll.block) : nullptr;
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
  if (waited_for_.contains(&block)) {
    b_.call("sunda_may_wait", b_.getVoidTy(), {});
    addresses_.reload(
        **find_if(block.values, [](const ir::Value* value) { return !value->is(Op::kPhi); }));
  }
  const auto restart = restarts_.find(block.id);
  if (restart == restarts_.end()) return;
  BasicBlock *pausing = b_.new_block(), *rest = b_.new_block();
  b_.CreateCondBr(must_pause(), pausing, rest, b_.odds(false));
  b_.SetInsertPoint(pausing);
  pause(*restart->second.poll);
  restart->second.paused = b_.GetInsertBlock();
  b_.SetInsertPoint(rest);
}

/// Otherwise LLVM could sink a load, with its old address, to where the lane goes on.
void Polls::leave(const ir::Block& block) {
  if (any_of(block.successors, [&](const ir::Block* next) { return waited_for_.contains(next); })) {
    b_.call("sunda_may_wait", b_.getVoidTy(), {});
  }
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
