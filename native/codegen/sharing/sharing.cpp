// In the second body every lane runs all the code outside the shared loops, as a group of one. Only
// lane 0 writes global memory there, and the others take what it reads, so all compute the same
// values and take the same branches.
#include "codegen/sharing/sharing.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "codegen/sharing/independence.h"
#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr const char* kItemMark = "sunda_item_mark";
/// A loop that is known to be shorter is neither worth sharing nor costly to repeat in each lane.
constexpr unsigned kShortLoop = 16;

StringRef callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr ? call->getCalledOperand()->getName() : "";
}

Value* call(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments = {}) {
  const SmallVector<Type*> parameters(map_range(arguments, std::mem_fn(&Value::getType)));
  Module* module = builder.GetInsertBlock()->getModule();
  CallInst* made = builder.CreateCall(
      module->getOrInsertFunction(name, FunctionType::get(result, parameters, false)), arguments);
  if (name != "sunda_lane") made->setConvergent();
  return made;
}

Value* broadcast(IRBuilder<>& builder, Value* value) {
  Type* type = value->getType();
  if (type->isStructTy()) {
    Value* result = PoisonValue::get(type);
    for (unsigned i = 0; i < type->getStructNumElements(); ++i) {
      Value* part = broadcast(builder, builder.CreateExtractValue(value, i));
      result = builder.CreateInsertValue(result, part, i);
    }
    return result;
  }
  const DataLayout& layout = builder.GetInsertBlock()->getModule()->getDataLayout();
  Type* bits = builder.getIntNTy(layout.getTypeSizeInBits(type));
  Value* own =
      builder.CreateZExt(builder.CreateBitOrPointerCast(value, bits), builder.getInt64Ty());
  Value* first = call(builder, "sunda_broadcast", builder.getInt64Ty(), own);
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(first, bits), type);
}

/// Lane 0 makes the access, and passes any result to the others.
void leave_to_first_lane(Instruction& access, Value* lane) {
  IRBuilder<> builder(&access);
  BasicBlock* before = access.getParent();
  Instruction* then = SplitBlockAndInsertIfThen(builder.CreateIsNull(lane), &access, false);
  BasicBlock* after = access.getParent();
  access.moveBefore(then);
  if (access.use_empty()) return;
  builder.SetInsertPoint(after, after->begin());
  PHINode* own = builder.CreatePHI(access.getType(), 2);
  access.replaceAllUsesWith(broadcast(builder, own));
  own->addIncoming(&access, then->getParent());
  own->addIncoming(Constant::getNullValue(access.getType()), before);
}

/// What the group's functions give in a group of one; null for any other instruction.
Value* result_when_alone(Instruction& instruction) {
  const StringRef callee = callee_of(instruction);
  if (callee == "sunda_lane") return ConstantInt::get(instruction.getType(), 0);
  if (callee == "sunda_lanes" || callee == "sunda_batch")
    return ConstantInt::get(instruction.getType(), 1);
  return callee == "sunda_broadcast" ? instruction.getOperand(0) : nullptr;
}

void make_group_of_one(Function& body) {
  for (Instruction& instruction : make_early_inc_range(instructions(body))) {
    if (Value* result = result_when_alone(instruction)) {
      instruction.replaceAllUsesWith(result);
      instruction.eraseFromParent();
    }
  }
}

/// A loop's count and steps as values, so that it can be changed once the analyses are stale.
struct SharedLoop {
  struct Counter {
    PHINode* phi;
    Value* step;
    bool no_signed_wrap;
  };

  BasicBlock *preheader, *header, *latch, *exit;
  Value* last_iteration;
  Value* conflict;
  std::vector<Counter> counters;

  /// Lane n runs iterations n, n + lanes, ... After a conflict lane 0 runs them all, in order.
  void distribute(Value* lane_number, int lanes) const {
    IRBuilder<> builder(preheader->getTerminator());
    Type* type = last_iteration->getType();
    const auto unless_conflict = [&](Value* shared, uint64_t alone) {
      return builder.CreateSelect(conflict, ConstantInt::get(type, alone), shared);
    };
    call(builder, kSynchronise, builder.getVoidTy());
    Value* lane = builder.CreateZExt(lane_number, type);
    Value* stride = unless_conflict(ConstantInt::get(type, lanes), 1);
    Value* takes_part = builder.CreateICmpULE(lane, unless_conflict(last_iteration, 0));
    Value* ahead = builder.CreateSub(last_iteration, lane);
    Value* first_repeats = builder.CreateSelect(
        conflict, ahead, builder.CreateUDiv(ahead, ConstantInt::get(type, lanes)));
    for (const Counter& counter : counters) space_out(counter, lane, stride);
    ReplaceInstWithInst(preheader->getTerminator(), BranchInst::Create(header, exit, takes_part));

    builder.SetInsertPoint(header, header->begin());
    PHINode* repeats = builder.CreatePHI(type, 2);
    builder.SetInsertPoint(latch->getTerminator());
    repeats->addIncoming(first_repeats, preheader);
    repeats->addIncoming(builder.CreateSub(repeats, ConstantInt::get(type, 1)), latch);
    ReplaceInstWithInst(latch->getTerminator(),
                        BranchInst::Create(exit, header, builder.CreateIsNull(repeats)));

    builder.SetInsertPoint(exit, exit->begin());
    call(builder, kSynchronise, builder.getVoidTy());
  }

  void space_out(const Counter& counter, Value* lane, Value* stride) const {
    IRBuilder<> builder(preheader->getTerminator());
    const auto steps = [&](Value* count) {
      return builder.CreateMul(builder.CreateZExtOrTrunc(count, counter.phi->getType()),
                               counter.step);
    };
    Value* start = counter.phi->getIncomingValueForBlock(preheader);
    counter.phi->setIncomingValueForBlock(preheader, builder.CreateAdd(start, steps(lane)));
    Value* leap = steps(stride);
    builder.SetInsertPoint(latch->getTerminator());
    counter.phi->setIncomingValueForBlock(
        latch, builder.CreateAdd(counter.phi, leap, "", false, counter.no_signed_wrap));
  }
};

/// Chooses the loops to share, and the accesses to leave to lane 0.
class Planner {
 public:
  explicit Planner(Function& body)
      : body_(body),
        library_(library_names_),
        assumptions_(body),
        dominators_(body),
        loops_(dominators_),
        evolution_(body, library_, assumptions_, dominators_, loops_),
        aliases_(library_) {
    aliases_.addAAResult(scopes_);
    aliases_.addAAResult(types_);
    for (Loop* loop : loops_.getLoopsInPreorder()) {
      simplifyLoop(loop, &dominators_, &loops_, &evolution_, &assumptions_, nullptr, false);
    }
  }

  /// False if the kernel does not suit sharing.
  bool plan() {
    if (!all_of(loops_, [&](Loop* loop) { return choose_within(*loop); }) || chosen_.empty()) {
      return false;
    }
    return all_of(instructions(body_), [&](Instruction& access) { return place(access); });
  }

  void apply(int lanes) {
    std::vector<SharedLoop> shared;
    shared.reserve(chosen_.size());
    for (const auto& loop : chosen_) shared.push_back(prepare(*loop));
    IRBuilder<> builder(&*body_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* lane = call(builder, "sunda_lane", builder.getInt32Ty());
    for (const SharedLoop& loop : shared) loop.distribute(lane, lanes);
    for (Instruction* access : first_lane_accesses_) leave_to_first_lane(*access, lane);
  }

 private:
  /// Takes the outermost loops that it can. False if a long loop would be left for each lane to
  /// repeat, with nothing shared inside it.
  bool choose_within(Loop& loop) {
    const unsigned longest = evolution_.getSmallConstantMaxTripCount(&loop);
    const bool is_short = longest != 0 && longest < kShortLoop;
    if (!is_short && !runs_items(loop)) {
      if (auto independent = IndependentLoop::analyse(loop, evolution_, aliases_)) {
        chosen_.push_back(std::move(independent));
        return true;
      }
    }
    const size_t before = chosen_.size();
    return all_of(loop, [&](Loop* inner) { return choose_within(*inner); }) &&
           (is_short || chosen_.size() > before);
  }

  static bool runs_items(const Loop& loop) {
    return any_of(loop.blocks(), [](const BasicBlock* block) {
      return any_of(*block, [](const Instruction& at) { return callee_of(at) == kItemMark; });
    });
  }

  /// False for an effect that the lanes cannot agree on.
  bool place(Instruction& access) {
    if (!access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access) ||
        isa<FenceInst>(access) || callee_of(access) == kItemMark ||
        any_of(chosen_, [&](const auto& shared) { return shared->loop().contains(&access); })) {
      return true;
    }
    const Place place = place_of(access);
    if (place == Place::kGlobal) first_lane_accesses_.push_back(&access);
    return place != Place::kUnknown && !access.getType()->isVectorTy();
  }

  SharedLoop prepare(const IndependentLoop& independent) {
    Loop& loop = independent.loop();
    SCEVExpander expander(evolution_, evolution_.getDataLayout(), "", /*PreserveLCSSA=*/false);
    const auto on_entry = [&](const SCEV* value) {
      return expander.expandCodeFor(value, nullptr, loop.getLoopPreheader()->getTerminator());
    };
    FoldSingleEntryPHINodes(loop.getExitBlock());
    const SCEV* last = evolution_.getBackedgeTakenCount(&loop);
    Type* type = evolution_.getWiderType(last->getType(), Type::getInt32Ty(body_.getContext()));
    SharedLoop shared{.preheader = loop.getLoopPreheader(),
                      .header = loop.getHeader(),
                      .latch = loop.getLoopLatch(),
                      .exit = loop.getExitBlock(),
                      .last_iteration = on_entry(evolution_.getNoopOrZeroExtend(last, type)),
                      .conflict = independent.emit_conflict_test(expander)};
    for (PHINode& phi : loop.getHeader()->phis()) {
      const auto* counter = cast<SCEVAddRecExpr>(evolution_.getSCEV(&phi));
      const SCEV* step = counter->getStepRecurrence(evolution_);
      // A leap is several steps, and might itself overflow unless they are small.
      const bool small = evolution_.getSignedRange(step).getMinSignedBits() + 8 <
                         phi.getType()->getIntegerBitWidth();
      shared.counters.push_back({&phi, on_entry(step), small && counter->hasNoSignedWrap()});
    }
    return shared;
  }

  Function& body_;
  TargetLibraryInfoImpl library_names_;
  TargetLibraryInfo library_;
  AssumptionCache assumptions_;
  DominatorTree dominators_;
  LoopInfo loops_;
  ScalarEvolution evolution_;
  ScopedNoAliasAAResult scopes_;
  TypeBasedAAResult types_;
  AAResults aliases_;
  std::vector<std::unique_ptr<IndependentLoop>> chosen_;
  std::vector<Instruction*> first_lane_accesses_;
};

bool turn_into_shared_body(Function& body, int lanes) {
  make_group_of_one(body);
  Planner planner(body);
  if (!planner.plan()) return false;
  planner.apply(lanes);
  return true;
}

void divert_small_chunks(Function& kernel, Function& body, int lanes) {
  Instruction* start = &*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(start);
  Value* launch = kernel.getArg(0);
  Value* chunk = builder.CreateLoad(
      builder.getInt64Ty(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), launch,
                                                               offsetof(abi::Launch, chunk)));
  Instruction* end = SplitBlockAndInsertIfThen(
      builder.CreateICmpSLT(chunk, builder.getInt64(lanes)), start, /*Unreachable=*/true);
  builder.SetInsertPoint(end);
  builder.CreateCall(&body, launch);
  ReplaceInstWithInst(end, ReturnInst::Create(kernel.getContext()));
}

void remove_marks(Module& module) {
  Function* mark = module.getFunction(kItemMark);
  if (mark == nullptr) return;
  for (User* user : make_early_inc_range(mark->users())) cast<Instruction>(user)->eraseFromParent();
  mark->eraseFromParent();
}

}  // namespace

void mark_items(Module& module) {
  Function* item = module.getFunction("sunda_item");
  if (item == nullptr) return;
  IRBuilder<> builder(&*item->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  FunctionCallee mark = module.getOrInsertFunction(kItemMark, builder.getVoidTy());
  CallInst* marking = builder.CreateCall(mark);
  marking->setOnlyAccessesInaccessibleMemory();
  marking->setDoesNotThrow();
  marking->addFnAttr(Attribute::WillReturn);
}

bool share_loops(Function& kernel, int lanes) {
  ValueToValueMapTy copies;
  Function* body = CloneFunction(&kernel, copies);
  const bool shares = turn_into_shared_body(*body, lanes);
  if (shares) {
    body->setLinkage(GlobalValue::InternalLinkage);
    body->addFnAttr(Attribute::AlwaysInline);
    divert_small_chunks(kernel, *body, lanes);
  } else {
    body->eraseFromParent();
  }
  remove_marks(*kernel.getParent());
  return shares;
}

}  // namespace sunda::codegen
