#include "codegen/widen/schedule.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

constexpr uint64_t kUnlikelyOdds = 200;

void insert(Positions& positions, unsigned position) {
  auto* place = lower_bound(positions, position);
  if (place == positions.end() || *place != position) positions.insert(place, position);
}

/// Otherwise such a default would look like a way out of every enclosing loop.
void drop_unreachable_defaults(Function& function) {
  for (BasicBlock& block : function) {
    auto* choice = dyn_cast<SwitchInst>(block.getTerminator());
    if (!choice || choice->getNumCases() == 0 || !choice->defaultDestUndefined()) continue;
    choice->getDefaultDest()->removePredecessor(&block);
    choice->setDefaultDest(choice->case_begin()->getCaseSuccessor());
    SwitchInstProfUpdateWrapper(*choice).removeCase(choice->case_begin());
  }
}

void unify_returns(Function& function) {
  SmallVector<Instruction*> ends;
  for (BasicBlock& block : function) {
    if (succ_empty(&block)) ends.push_back(block.getTerminator());
  }
  auto* last = BasicBlock::Create(function.getContext(), "return", &function);
  Type* type = function.getReturnType();
  PHINode* result = type->isVoidTy() ? nullptr : PHINode::Create(type, ends.size(), "", last);
  ReturnInst::Create(function.getContext(), result, last);
  for (Instruction* end : ends) {
    if (result) {
      result->addIncoming(isa<ReturnInst>(end) ? end->getOperand(0) : PoisonValue::get(type),
                          end->getParent());
    }
    ReplaceInstWithInst(end, BranchInst::Create(last));
  }
}

void add_preheaders_and_latches(Function& function) {
  struct Edges {
    BasicBlock* header;
    SmallSetVector<BasicBlock*, 2> entering, repeating;
  };
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<Edges> all;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    Edges& edges = all.emplace_back(Edges{loop->getHeader(), {}, {}});
    for (BasicBlock* from : predecessors(edges.header)) {
      (loop->contains(from) ? edges.repeating : edges.entering).insert(from);
    }
  }
  for (const Edges& edges : all) {
    SplitBlockPredecessors(edges.header, edges.entering.getArrayRef(), ".enter");
    SplitBlockPredecessors(edges.header, edges.repeating.getArrayRef(), ".repeat");
  }
}

/// A reverse post-order in which the unlikely side of a branch comes first, so that its lanes are
/// out of the way at once.
std::vector<BasicBlock*> unlikely_first_order(Function& function) {
  std::vector<BasicBlock*> order;
  SmallPtrSet<BasicBlock*, 32> seen;
  SmallVector<std::pair<BasicBlock*, bool>> stack = {{&function.getEntryBlock(), false}};
  while (!stack.empty()) {
    auto [block, finished] = stack.pop_back_val();
    if (finished) order.push_back(block);
    if (finished || !seen.insert(block).second) continue;
    stack.emplace_back(block, true);
    BasicBlock* unlikely = unlikely_successor(*block);
    if (unlikely) stack.emplace_back(unlikely, false);
    for (BasicBlock* next : successors(block)) {
      if (next != unlikely) stack.emplace_back(next, false);
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

BasicBlock* unlikely_successor(const BasicBlock& block) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  uint64_t taken = 0;
  uint64_t not_taken = 0;
  if (!branch || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1) ||
      !extractBranchWeights(*branch, taken, not_taken)) {
    return nullptr;
  }
  if (taken * kUnlikelyOdds < not_taken) return branch->getSuccessor(0);
  return not_taken * kUnlikelyOdds < taken ? branch->getSuccessor(1) : nullptr;
}

bool can_schedule(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  return !containsIrreducibleCFG<const BasicBlock*>(order, loops) &&
         none_of(loops.getLoopsInPreorder(), [](Loop* loop) { return loop->hasNoExitBlocks(); });
}

Schedule::Schedule(Function& function) {
  drop_unreachable_defaults(function);
  EliminateUnreachableBlocks(function);
  unify_returns(function);
  add_preheaders_and_latches(function);
  dominators_.recalculate(function);
  loops_.analyze(dominators_);

  const std::vector<BasicBlock*> order = unlikely_first_order(function);
  adopt_cold_exits(order);
  for (Loop* loop : loops_) formLCSSARecursively(*loop, dominators_, &loops_, nullptr);

  Children children;
  for (BasicBlock* block : drop_begin(order)) children[parent(block)].push_back(block);
  place(order.front(), children);
  for (unsigned at = 1; at < steps_.size(); ++at) steps_[at].same_lanes_as = find_same_lanes(at);
  find_cold_steps();
}

// If lanes waited outside the loop for these blocks, all that they use would have to be kept.
void Schedule::adopt_cold_exits(ArrayRef<BasicBlock*> order) {
  SmallPtrSet<const BasicBlock*, 16> adopted;
  for (BasicBlock* block : drop_begin(order)) {
    const BasicBlock* above = dominators_[block]->getIDom()->getBlock();
    Loop* loop = loops_.getLoopFor(above);
    if (!loop || loop->contains(block) || succ_empty(block)) continue;
    const bool starts = block->getSinglePredecessor() && unlikely_successor(*above) == block;
    const bool continues =
        adopted.contains(above) &&
        all_of(predecessors(block), [&](BasicBlock* from) { return adopted.contains(from); });
    const bool enters_loop =
        any_of(successors(block), [&](BasicBlock* next) { return loops_.isLoopHeader(next); });
    if (!(starts || continues) || enters_loop) continue;
    loops_.removeBlock(block);
    loop->addBasicBlockToLoop(block, loops_);
    adopted.insert(block);
  }
}

// The immediate dominator, except that a loop's header stands for the loop, seen from outside.
BasicBlock* Schedule::parent(const BasicBlock* block) const {
  BasicBlock* above = dominators_[block]->getIDom()->getBlock();
  for (const Loop* loop = loops_.getLoopFor(above); loop && !loop->contains(block);
       loop = loop->getParentLoop()) {
    above = loop->getHeader();
  }
  return above;
}

// Keeping each subtree and each loop together means that definitions still dominate their uses.
void Schedule::place(BasicBlock* block, const Children& children) {
  const unsigned at = steps_.size();
  positions_[block] = at;
  steps_.emplace_back().block = block;
  if (const auto found = children.find(block); found != children.end()) {
    const Loop* loop = loops_.getLoopFor(block);
    for (const bool inside : {true, false}) {
      for (BasicBlock* child : found->second) {
        if ((!loop || loop->contains(child)) == inside) place(child, children);
      }
    }
  }
  steps_[at].end = steps_.size();
}

std::optional<unsigned> Schedule::find_same_lanes(unsigned at) const {
  const BasicBlock* block = steps_[at].block;
  if (loops_.isLoopHeader(block)) return std::nullopt;
  const BasicBlock* above = parent(block);
  if (const Loop* loop = loops_.getLoopFor(above); loop && !loop->contains(block)) {
    above = loop->getLoopPreheader();
  }
  for (unsigned between = position(above); between < at; ++between) {
    for (const BasicBlock* next : successors(steps_[between].block)) {
      if (position(next) > at) return std::nullopt;
    }
  }
  return position(above);
}

void Schedule::find_cold_steps() {
  for (Step& step : drop_begin(steps_)) {
    const auto is_rare = [&](const BasicBlock* from) {
      return position(from) >= position(step.block) || this->step(from).cold ||
             unlikely_successor(*from) == step.block;
    };
    step.cold = step.same_lanes_as ? steps_[*step.same_lanes_as].cold
                                   : all_of(predecessors(step.block), is_rare);
  }
}

void Schedule::route(function_ref<bool(const BasicBlock&)> diverges) {
  // Lanes that left a loop wait during its later iterations, which the next pass takes in.
  DenseMap<unsigned, Positions> waiting_at_header;
  for (bool changed = true; changed;) {
    for (unsigned at = 0; at < steps_.size(); ++at) {
      steps_[at].waiting = waiting_at_header.lookup(at);
      steps_[at].reunites = false;
    }
    for (unsigned at = 0; at < steps_.size(); ++at) route_from(at, diverges(*steps_[at].block));
    changed = false;
    for (const Loop* loop : loops_.getLoopsInPreorder()) {
      const unsigned header = position(loop->getHeader());
      const Positions& at_latch = step(loop->getLoopLatch()).waiting;
      changed |= at_latch != steps_[header].waiting;
      waiting_at_header[header] = at_latch;
    }
  }
}

void Schedule::route_from(unsigned at, bool diverges) {
  const Step& step = steps_[at];
  proceed(step.waiting, {});  // It is skipped if no lane is here.
  Positions targets;
  for (const BasicBlock* next : successors(step.block)) {
    if (position(next) > at) insert(targets, position(next));
  }
  for (const unsigned target : targets) {
    steps_[target].reunites |= is_contained(step.waiting, target);
    if (!diverges || unlikely_successor(*step.block)) proceed(step.waiting, target);
  }
  if (diverges) proceed(step.waiting, targets);
}

void Schedule::proceed(Positions waiting, ArrayRef<unsigned> targets) {
  for (const unsigned target : targets) insert(waiting, target);
  if (waiting.empty()) return;
  for (const unsigned later : drop_begin(waiting)) insert(steps_[waiting.front()].waiting, later);
}

}  // namespace sunda::codegen::widening
