#include "codegen/gpu/flat_body.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/TargetParser/Triple.h>

#include "codegen/gpu/nvptx.h"
#include "codegen/gpu/quick_arithmetic.h"
#include "codegen/invariant.h"
#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// In instructions: what a division or a root stands for, and the waste that a branch is worth.
constexpr size_t kQuickFormSize = 10, kBranchSize = 8;
constexpr double kUsualOdds = 0.9;

bool is_for_gpu(const Instruction& instruction) {
  return Triple(instruction.getModule()->getTargetTriple()).isNVPTX();
}

bool can_run_early(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return load->isSimple() && place_of_pointer(load->getPointerOperand()) == Place::kGlobal;
  }
  return isa<PHINode, BranchInst>(instruction) || isAssumeLikeIntrinsic(&instruction) ||
         isSafeToSpeculativelyExecute(&instruction);
}

/// Two numbers or references that are not constants are seldom the same: `if (other != this)`.
double probability(const BranchInst& branch, unsigned successor) {
  const auto* test = dyn_cast<ICmpInst>(branch.getCondition());
  if (test == nullptr || !test->isEquality() || isa<Constant>(test->getOperand(1))) return 0.5;
  return (test->getPredicate() == CmpInst::ICMP_NE) == (successor == 0) ? 0.95 : 0.05;
}

/// Zeroes in global memory, for the loads that must not happen.
Constant* nowhere(Instruction& user) {
  Module& module = *user.getModule();
  Constant* zeroes = module.getOrInsertGlobal("sunda_nowhere", nullptr, [&] {
    auto* type = ArrayType::get(Type::getInt64Ty(module.getContext()), abi::kNullBytes / 8);
    return new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::InternalLinkage,
                              Constant::getNullValue(type), "sunda_nowhere", nullptr,
                              GlobalValue::NotThreadLocal, is_for_gpu(user) ? kGlobalSpace : 0,
                              /*isExternallyInitialized=*/true);
  });
  return ConstantExpr::getPointerBitCastOrAddrSpaceCast(zeroes,
                                                        PointerType::getUnqual(user.getContext()));
}

/// If `object` is the address for a handle, gives one that is the same for any real handle, and
/// is in the arena for any other number. That needs no condition, of which a GPU can hold only few.
Value* clamp_to_arena(IRBuilder<>& builder, Value* object) {
  using namespace PatternMatch;
  auto* element = dyn_cast<GetElementPtrInst>(object);
  Value* handle = nullptr;
  if (element == nullptr || element->getNumIndices() != 1 ||
      !element->getSourceElementType()->isIntegerTy(8 * abi::kHandleBytes) ||
      !match(element->getOperand(1), m_ZExt(m_Value(handle))) ||
      !handle->getType()->isIntegerTy(8 * sizeof(abi::Handle))) {
    return nullptr;
  }
  Value* launch = launch_of_arena(element->getOperand(0));
  if (launch == nullptr) return nullptr;
  Value* end = mark_invariant(builder.CreateLoad(
      handle->getType(),
      builder.CreatePtrAdd(launch, builder.getInt64(offsetof(abi::Launch, pool_end)))));
  Value* clamped = builder.CreateBinaryIntrinsic(Intrinsic::umin, handle, end);
  return builder.CreateGEP(element->getSourceElementType(), element->getOperand(0),
                           builder.CreateZExt(clamped, builder.getInt64Ty()));
}

}  // namespace

/// A value is *doubtful* if it may be wrong without a check of this iteration failing: it comes
/// from the iteration before, or from arithmetic that has a rare path.
class FlatBody::Iteration {
 public:
  Iteration(const FlatBody& body, IRBuilder<>& builder, State& state)
      : body_(body), b_(builder), state_(state) {
    for (const auto [phi, value] : zip(body.loop_->getHeader()->phis(), state.values)) {
      copies_[&phi] = value;
      if (!body.counters_.contains(&phi)) doubtful_.insert(&phi);
    }
  }

  void build() {
    for (BasicBlock* block : body_.blocks_) add_block(*block);
    for (auto [phi, value] : zip(body_.loop_->getHeader()->phis(), state_.values)) {
      value = copy_of(phi.getIncomingValueForBlock(body_.loop_->getLoopLatch()));
    }
  }

 private:
  struct Edge {
    BasicBlock* from;
    Value* is_taken;
  };

  Value* copy_of(Value* value) const {
    Value* copy = copies_.lookup(value);
    return copy != nullptr ? copy : value;
  }

  Value* both(Value* a, Value* b) { return a == b_.getTrue() ? b : b_.CreateAnd(a, b); }

  /// Where a block is seldom skipped, a false alarm then costs less than preventing it.
  void require(Value* condition, const BasicBlock* block) {
    const bool is_plain = runs_ == b_.getTrue() || body_.odds_.lookup(block) > kUsualOdds;
    state_.checks.push_back(is_plain ? condition : b_.CreateOr(b_.CreateNot(runs_), condition));
  }

  void add_block(BasicBlock& block) {
    runs_ = b_.getInt1(body_.always_runs(block));
    for (const Edge& edge : arrivals_[&block]) {
      if (runs_ != b_.getTrue()) runs_ = b_.CreateOr(edge.is_taken, runs_);
    }
    for (Instruction& instruction : block) {
      if (auto* branch = dyn_cast<BranchInst>(&instruction)) {
        add_branch(*branch);
      } else if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        if (&block != body_.loop_->getHeader()) add_phi(*phi);
      } else if (!isAssumeLikeIntrinsic(&instruction)) {
        add_operation(instruction);
      }
    }
  }

  void add_phi(PHINode& phi) {
    Value* result = nullptr;
    for (const auto& [from, is_taken] : arrivals_[phi.getParent()]) {
      Value* value = copy_of(phi.getIncomingValueForBlock(from));
      result = result == nullptr ? value : b_.CreateSelect(is_taken, value, result);
    }
    copies_[&phi] = result;
    const bool skips_detour = phi.getNumIncomingValues() > arrivals_[phi.getParent()].size();
    if (is_path_doubtful_ || skips_detour || has_doubtful_operand(phi)) doubtful_.insert(&phi);
  }

  void add_operation(Instruction& operation) {
    if (has_doubtful_operand(operation)) doubtful_.insert(&operation);
    Instruction* copy = operation.clone();
    for (Use& operand : copy->operands()) operand = copy_of(operand);
    copy->dropPoisonGeneratingAnnotations();
    if (auto* load = dyn_cast<LoadInst>(copy)) {
      copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_invariant_load});
      load->setOperand(0, safe_address(cast<LoadInst>(operation)));
    }
    copies_[&operation] = b_.Insert(copy);
    if (!has_quick_form(operation) || !is_for_gpu(operation)) return;
    const auto [value, checks] = build_quick_form(b_, *copy);
    copy->eraseFromParent();
    copies_[&operation] = value;
    doubtful_.insert(&operation);
    for (Value* check : checks) require(check, operation.getParent());
  }

  /// An object's fields share one choice of address.
  Value* safe_address(LoadInst& load) {
    Value* address = copy_of(load.getPointerOperand());
    const bool needs_validity = is_path_doubtful_ || doubtful_.contains(&load);
    if (needs_validity) doubtful_.insert(&load);
    const auto& checks = needs_validity ? state_.checks : guards_;
    Value* is_safe = checks.empty() ? runs_ : both(runs_, b_.CreateAnd(checks));
    if (is_safe == b_.getTrue()) return address;
    int64_t offset = 0;
    Value* base = GetPointerBaseWithConstantOffset(address, offset, load.getDataLayout());
    if (offset < 0 || offset >= abi::kNullBytes || offset % load.getAlign().value() != 0) {
      std::tie(base, offset) = std::pair(address, 0);
    }
    Value* safe = clamp_to_arena(b_, base);
    if (safe == nullptr) safe = b_.CreateSelect(is_safe, base, nowhere(load));
    return b_.CreatePtrAdd(safe, b_.getInt64(offset));
  }

  void add_branch(BranchInst& branch) {
    BasicBlock* from = branch.getParent();
    const auto goes_to = [&](unsigned successor) {
      Value* condition = b_.CreateFreeze(copy_of(branch.getCondition()));
      return successor == 0 ? condition : b_.CreateNot(condition);
    };
    if (branch.isConditional() && body_.is_usual(*from, 0) && body_.is_usual(*from, 1)) {
      is_path_doubtful_ |= doubtful_.contains(branch.getCondition());
      for (const unsigned k : {0, 1}) {
        arrivals_[branch.getSuccessor(k)].push_back({from, both(runs_, goes_to(k))});
      }
      return;
    }
    const unsigned usual = body_.is_usual(*from, 0) ? 0 : 1;
    arrivals_[branch.getSuccessor(usual)].push_back({from, runs_});
    if (branch.isUnconditional() || body_.count_.counted.contains(from)) return;
    require(goes_to(usual), from);
    if (body_.is_detour(branch, 1 - usual)) return;
    guards_.push_back(state_.checks.back());
    is_path_doubtful_ |= doubtful_.contains(branch.getCondition());
  }

  bool has_doubtful_operand(const Instruction& user) const {
    return any_of(user.operands(), [&](Value* operand) { return doubtful_.contains(operand); });
  }

  const FlatBody& body_;
  IRBuilder<>& b_;
  State& state_;
  DenseMap<const Value*, Value*> copies_;
  DenseMap<const BasicBlock*, SmallVector<Edge, 2>> arrivals_;
  SmallPtrSet<const Value*, 16> doubtful_;
  bool is_path_doubtful_ = false;
  /// Those of this iteration's checks on which its later loads may rely.
  SmallVector<Value*> guards_;
  /// Whether the branches lead to the block in hand, if all checks pass.
  Value* runs_ = nullptr;
};

std::optional<FlatBody> FlatBody::analyse(Loop& loop, LoopCount count, LoopInfo& loops,
                                          ScalarEvolution& evolution) {
  FlatBody body(loop, std::move(count));
  if (!body.find_usual_blocks(loop, loops) || !body.is_worthwhile()) return std::nullopt;
  for (PHINode& phi : loop.getHeader()->phis()) {
    // Its form may rest on a check, unless its next value is plain from its last.
    const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    const auto is_known = [&](Value* part) { return part == &phi || loop.isLoopInvariant(part); };
    if (as_counter(phi, loop, evolution) && next && all_of(next->operands(), is_known)) {
      body.counters_.insert(&phi);
    }
  }
  return body;
}

void FlatBody::build(IRBuilder<>& builder, State& state) const {
  Iteration(*this, builder, state).build();
}

bool FlatBody::is_usual(const BasicBlock& from, unsigned successor) const {
  const Instruction& branch = *from.getTerminator();
  return loop_->contains(branch.getSuccessor(successor)) &&
         (count_.counted.contains(&from) || !is_rare(branch, successor));
}

/// Whether a rare edge leads to one block, and on to where the usual edge does.
bool FlatBody::is_detour(const BranchInst& branch, unsigned successor) const {
  const BasicBlock* rare = branch.getSuccessor(successor);
  return loop_->contains(rare) && rare->getSingleSuccessor() == branch.getSuccessor(1 - successor);
}

bool FlatBody::find_usual_blocks(Loop& loop, LoopInfo& loops) {
  SmallPtrSet<const BasicBlock*, 16> reached{loop.getHeader()};
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  for (BasicBlock* block : order) {
    if (!reached.contains(block)) continue;
    if (loops.getLoopFor(block) != &loop || !all_of(*block, can_run_early)) return false;
    blocks_.push_back(block);
    const Instruction& branch = *block->getTerminator();
    bool goes_on = false;
    for (unsigned k = 0; k < branch.getNumSuccessors(); ++k) {
      BasicBlock* next = branch.getSuccessor(k);
      if (is_usual(*block, k)) {
        if (next != loop.getHeader() && is_contained(blocks_, next)) return false;
        reached.insert(next);
        goes_on = true;
      } else if (!is_rare(branch, k) && !count_.counted.contains(block)) {
        return false;
      }
    }
    if (!goes_on) return false;
  }
  return blocks_.back() == loop.getLoopLatch();
}

/// In reverse postorder, that is so if no usual edge passes over it.
bool FlatBody::always_runs(const BasicBlock& block) const {
  const auto position = find(blocks_, &block);
  return std::none_of(blocks_.begin(), position, [&](const BasicBlock* earlier) {
    return any_of(seq(succ_size(earlier)), [&](unsigned k) {
      return is_usual(*earlier, k) &&
             std::find(position + 1, blocks_.end(), earlier->getTerminator()->getSuccessor(k)) !=
                 blocks_.end();
    });
  });
}

bool FlatBody::is_worthwhile() {
  odds_[loop_->getHeader()] = 1;
  double waste = 0;
  size_t branches = 0;
  for (const BasicBlock* block : blocks_) {
    const size_t quick_forms = count_if(*block, has_quick_form);
    const size_t size = block->size() + kQuickFormSize * quick_forms;
    const double own_odds = odds_[block];
    size_ += size;
    waste += (1 - own_odds) * static_cast<double>(size);
    const auto& branch = cast<BranchInst>(*block->getTerminator());
    branches += quick_forms + (branch.isConditional() && block != loop_->getLoopLatch() ? 1 : 0);
    const bool forks = branch.isConditional() && is_usual(*block, 0) && is_usual(*block, 1);
    for (unsigned k = 0; k < branch.getNumSuccessors(); ++k) {
      if (!is_usual(*block, k)) continue;
      odds_[branch.getSuccessor(k)] += own_odds * (forks ? probability(branch, k) : 1);
    }
  }
  const auto affordable = kBranchSize + size_ / 16;
  return branches > 0 && waste <= static_cast<double>(affordable);
}

}  // namespace sunda::codegen
