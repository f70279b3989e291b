// In the shared form every lane runs all the code outside the shared loops, as a group of one. Only
// lane 0 writes global memory there, and the others take what it reads, so all compute the same
// values and take the same branches. Widening does as much for plain accesses by itself.
#include "codegen/sharing/sharing.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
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
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "codegen/sharing/shared_loop.h"
#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr const char* kItemMark = "sunda_item_mark";
/// A loop that is known to be shorter is neither worth sharing nor costly to repeat in each lane.
constexpr unsigned kShortLoop = 16;
constexpr int kTurns = 4;

StringRef callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr ? call->getCalledOperand()->getName() : "";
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
  Value* first = call_group(builder, "sunda_broadcast", builder.getInt64Ty(), own);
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

/// Chooses the loops to share, and the accesses to leave to lane 0.
class Planner {
 public:
  Planner(Function& body, bool is_for_vectors)
      : body_(body),
        is_for_vectors_(is_for_vectors),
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
    for (Loop* loop : loops_) formLCSSARecursively(*loop, dominators_, &loops_, &evolution_);
  }

  /// False if the kernel does not suit sharing.
  bool plan() {
    if (!all_of(loops_, [&](Loop* loop) { return choose_within(*loop); }) || chosen_.empty()) {
      return false;
    }
    const auto is_plain = [](const std::unique_ptr<IndependentLoop>& shared) {
      if (shared->is_search()) return false;
      return shared->outputs().empty() || (shared->loop().isInnermost() && !shared->is_tentative());
    };
    if (is_for_vectors_ && all_of(chosen_, is_plain)) return false;
    return all_of(instructions(body_), [&](Instruction& access) { return place(access); });
  }

  void apply() {
    std::vector<SharedLoop> shared;
    shared.reserve(chosen_.size());
    for (const auto& loop : chosen_) shared.emplace_back(*loop, evolution_);
    IRBuilder<> builder(&*body_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* lane = call_group(builder, "sunda_lane", builder.getInt32Ty());
    Value* lanes = call_group(builder, "sunda_lanes", builder.getInt32Ty());
    for (const SharedLoop& loop : shared)
      loop.distribute(lane, lanes, loop.is_light() && !is_for_vectors_ ? kTurns : 1);
    for (Instruction* access : first_lane_accesses_) leave_to_first_lane(*access, lane);
  }

 private:
  /// Takes the outermost loops that it can. False if a long loop would be left for each lane to
  /// repeat, with nothing shared inside it.
  bool choose_within(Loop& loop) {
    const unsigned longest = evolution_.getSmallConstantMaxTripCount(&loop);
    const bool is_short = longest != 0 && longest < kShortLoop;
    if (!is_short && !runs_items(loop)) {
      auto independent = IndependentLoop::analyse(loop, {evolution_, aliases_});
      // A search that an item repeats may well be short, and only on a CPU is that timed.
      const bool repeats = loop.getParentLoop() != nullptr && !runs_items(*loop.getParentLoop());
      if (independent && (is_for_vectors_ || !repeats || !independent->is_search())) {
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

  /// The lanes share copies of loops, so this goes for the originals too. False for an effect that
  /// the lanes cannot agree on.
  bool place(Instruction& access) {
    if (!access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access) ||
        isa<FenceInst>(access) || callee_of(access) == kItemMark ||
        callee_of(access) == "sunda_call_host") {
      return true;
    }
    const Place place = place_of(access);
    if (place == Place::kGlobal && (!is_for_vectors_ || access.isAtomic()))
      first_lane_accesses_.push_back(&access);
    return place != Place::kUnknown && !access.getType()->isVectorTy();
  }

  Function& body_;
  const bool is_for_vectors_;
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

/// Null if the kernel does not suit it.
Function* copy_in_shared_form(Function& kernel, bool is_for_vectors) {
  ValueToValueMapTy copies;
  Function* body = CloneFunction(&kernel, copies);
  make_group_of_one(*body);
  if (Planner planner(*body, is_for_vectors); planner.plan()) {
    planner.apply();
    return body;
  }
  body->eraseFromParent();
  return nullptr;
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

void remove_calls(Module& module, StringRef name) {
  Function* callee = module.getFunction(name);
  if (callee == nullptr) return;
  for (User* user : make_early_inc_range(callee->users()))
    cast<Instruction>(user)->eraseFromParent();
  callee->eraseFromParent();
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

bool add_shared_form(Function& kernel, int lanes) {
  Function* body = copy_in_shared_form(kernel, /*is_for_vectors=*/false);
  remove_calls(*kernel.getParent(), kItemMark);
  if (body == nullptr) return false;
  body->setLinkage(GlobalValue::InternalLinkage);
  body->addFnAttr(Attribute::AlwaysInline);
  divert_small_chunks(kernel, *body, lanes);
  return true;
}

bool change_to_shared_form(Function& kernel) {
  Function* body = copy_in_shared_form(kernel, /*is_for_vectors=*/true);
  remove_calls(*kernel.getParent(), kItemMark);
  if (body == nullptr) return false;
  remove_calls(*kernel.getParent(), "sunda_synchronise");
  body->takeName(&kernel);
  kernel.eraseFromParent();
  return true;
}

}  // namespace sunda::codegen
