#include "codegen/widen/cost.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

#include <numeric>

#include "codegen/widen/operations.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

// Costs are in simple scalar instructions.
constexpr double kSlowOperation = 8;  ///< A division or a square root.
constexpr double kNativeGatherPerLane = 1.5;
constexpr double kUnrolledGatherPerLane = 3.5;
constexpr double kInTurnPerLane = 8;
constexpr double kMaskUpkeep = 3;

constexpr double kIterations = 32;
/// A loop runs until its slowest lane is done.
constexpr double kRaggedLoopFactor = 1.6;
/// How often some lane takes a given side of a divergent branch.
constexpr double kSomeLaneTakes = 0.9;
constexpr double kRequiredGain = 1.15;
/// The estimates know nothing of the data: how far trip counts differ, or what gathers miss the
/// cache.
constexpr double kLargestError = 4, kLargestErrorFromData = 16;

/// How often a block runs: for one lane alone, and for a group.
struct Frequency {
  double scalar = 0;
  double wide = 0;
};

bool is_ragged(const Shapes& shapes, const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  return any_of(exiting, [&](const BasicBlock* block) {
    return shapes.diverges(*block) && !shapes.schedule().step(block).cold;
  });
}

Frequency edge_frequency(const Shapes& shapes, ArrayRef<Frequency> known, const BasicBlock& from,
                         const BasicBlock& to) {
  const Schedule& schedule = shapes.schedule();
  Frequency frequency = known[schedule.position(&from)];
  for (const Loop* loop = schedule.loops().getLoopFor(&from); loop && !loop->contains(&to);
       loop = loop->getParentLoop()) {
    frequency = {frequency.scalar / kIterations, frequency.wide / kIterations};
  }
  if (const BasicBlock* unlikely = unlikely_successor(from)) {
    return unlikely == &to ? Frequency{} : frequency;
  }
  double share = 1.0 / succ_size(&from);
  if (SmallVector<uint32_t> weights; extractBranchWeights(*from.getTerminator(), weights)) {
    share =
        weights[GetSuccessorNumber(&from, &to)] / std::reduce(weights.begin(), weights.end(), 1.0);
  }
  return {frequency.scalar * share,
          frequency.wide * (shapes.diverges(from) ? kSomeLaneTakes : share)};
}

std::vector<Frequency> estimate_frequencies(const Shapes& shapes, Frequency entry) {
  const Schedule& schedule = shapes.schedule();
  std::vector<Frequency> known = {entry};
  for (const Step& step : drop_begin(schedule.steps())) {
    Frequency sum;
    for (const BasicBlock* from : predecessors(step.block)) {
      if (schedule.position(from) >= known.size()) continue;
      const Frequency edge = edge_frequency(shapes, known, *from, *step.block);
      sum = {sum.scalar + edge.scalar, std::max(sum.wide, edge.wide)};
    }
    if (step.same_lanes_as) sum = known[*step.same_lanes_as];
    if (schedule.loops().isLoopHeader(step.block)) {
      const bool ragged = is_ragged(shapes, *schedule.loops().getLoopFor(step.block));
      sum = {sum.scalar * kIterations, sum.wide * kIterations * (ragged ? kRaggedLoopFactor : 1)};
    }
    known.push_back({sum.scalar, std::max(sum.wide, sum.scalar)});
  }
  return known;
}

double scalar_cost(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
      (call && call->getIntrinsicID() == Intrinsic::sqrt)) {
    return kSlowOperation;
  }
  const bool is_free = isa<PHINode, GetElementPtrInst, ZExtInst, SExtInst, TruncInst, BitCastInst,
                           FreezeInst, ExtractValueInst, InsertValueInst>(instruction);
  return is_free || is_hint(instruction) ? 0 : 1;
}

/// The widest of the result and the operands.
unsigned element_bits(const Instruction& instruction) {
  unsigned bits = instruction.getType()->getScalarSizeInBits();
  for (const Value* operand : instruction.operands()) {
    bits = std::max(bits, operand->getType()->getScalarSizeInBits());
  }
  return std::max(bits, 32U);
}

/// Whether `index` goes up by one in each iteration of `loop`.
bool counts_iterations(const Value* index, const Loop& loop) {
  const auto* step = dyn_cast<Instruction>(index);
  if (!step || !loop.contains(step)) return false;
  if (isa<PHINode>(step)) return step->getParent() == loop.getHeader();
  if (!isa<CastInst, GetElementPtrInst>(step) && step->getOpcode() != Instruction::Add) {
    return false;
  }
  const auto is_counter = [&](const Value* operand) { return counts_iterations(operand, loop); };
  const auto is_fixed = [&](const Value* operand) { return loop.isLoopInvariant(operand); };
  return count_if(step->operands(), is_counter) == 1 &&
         count_if(step->operands(), is_fixed) == step->getNumOperands() - 1;
}

/// Whether LLVM can vectorise `loop` itself, with the accesses of one lane in one vector.
bool vectorises_alone(const Loop& loop) {
  if (!loop.isInnermost() || !loop.getExitingBlock()) return false;
  const auto is_sum = [&](const PHINode& phi) {
    const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    return next && (next->isAssociative() || isa<MinMaxIntrinsic>(next)) &&
           is_contained(next->operands(), &phi);
  };
  if (!all_of(loop.getHeader()->phis(), is_sum)) return false;
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    return all_of(*block, [&](const Instruction& instruction) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (isa<CallInst>(instruction)) return is_arithmetic(instruction);
      if (!address) return !instruction.mayReadOrWriteMemory();
      return loop.isLoopInvariant(address) || counts_iterations(address, loop);
    });
  });
}

/// Totals over all the code that runs, weighted by frequency.
class Estimate {
 public:
  Estimate(const Variants& variants, const TargetTransformInfo& target)
      : target_(target),
        register_bits_(target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)) {
    DenseMap<const Variant*, Frequency> calls = {{&variants.front(), {1, 1}}};
    for (const Variant& variant : variants) {
      const std::vector<Frequency> frequencies =
          estimate_frequencies(variant.shapes, calls.lookup(&variant));
      for (const auto [step, frequency] : zip(variant.shapes.schedule().steps(), frequencies)) {
        add_block(variant.shapes, *step.block, frequency);
      }
      for (const auto& [call, callee] : variant.callees) {
        const Frequency more = frequencies[variant.shapes.schedule().position(call->getParent())];
        calls[callee] = {calls[callee].scalar + more.scalar, calls[callee].wide + more.wide};
      }
    }
  }

  Advice advice() const {
    const bool mostly_long = long_work_ * 3 > vector_work_;
    const unsigned one_register = register_bits_ / (mostly_long ? 64 : 32);
    const unsigned width = std::clamp<unsigned>(one_register * registers_per_value(), 1, kMaxLanes);
    const double wide_per_item = (per_group_ / width) + per_lane_;
    if (one_register <= 1) return {};
    const double gain = scalar_ / wide_per_item;
    return {width, gain > kRequiredGain,
            gain > 1 / kLargestError &&
                gain < (depends_on_data_ ? kLargestErrorFromData : kLargestError)};
  }

 private:
  /// Independent registers hide latency, for as long as they fit and the code stays small.
  unsigned registers_per_value() const {
    const unsigned registers = target_.getNumberOfRegisters(target_.getRegisterClassForType(true));
    if (size_ > 1500) return 1;
    const bool is_tight = hottest_.size * 2 <= registers * 2 && size_ < 300;
    return is_tight ? 4 : 2;
  }

  void add_block(const Shapes& shapes, const BasicBlock& block, Frequency frequency) {
    const Loop* loop = shapes.schedule().loops().getLoopFor(&block);
    double scalar = 0;
    unsigned size = 0;
    for (const Instruction& instruction : block) {
      scalar += scalar_cost(instruction);
      if (isa<PHINode>(instruction) || instruction.isTerminator()) continue;
      size += add_wide(shapes, instruction, frequency.wide) ? 1 : 0;
    }
    depends_on_data_ |= loop && loop->getHeader() == &block && is_ragged(shapes, *loop);
    if (shapes.diverges(block)) per_group_ += frequency.wide * kMaskUpkeep;
    if (loop && vectorises_alone(*loop)) scalar /= register_bits_ / 64.0;
    scalar_ += scalar * frequency.scalar;
    size_ += size;
    if (frequency.wide * size > hottest_.weight) hottest_ = {frequency.wide * size, size};
  }

  /// Returns whether the instruction becomes vector code.
  bool add_wide(const Shapes& shapes, const Instruction& instruction, double frequency) {
    const Method method = choose_method(shapes, instruction);
    const double cost = scalar_cost(instruction) * frequency;
    if (method == Method::kInTurn) {
      per_lane_ += kInTurnPerLane * frequency;
      return false;
    }
    if (method == Method::kAccess && classify_access(shapes, instruction) == Access::kScattered) {
      depends_on_data_ = true;
      const bool is_native = can_scatter(target_, instruction, 8);
      per_lane_ += (is_native ? kNativeGatherPerLane : kUnrolledGatherPerLane) * frequency;
      return true;
    }
    const bool is_vector = method == Method::kAccess ||
                           (method == Method::kArithmetic && !shapes.of(&instruction).is_exact());
    if (!is_vector || cost == 0) {
      per_group_ += cost;
      return false;
    }
    const unsigned bits = element_bits(instruction);
    per_lane_ += cost * bits / register_bits_;
    vector_work_ += cost;
    if (bits > 32) long_work_ += cost;
    return true;
  }

  struct HotBlock {
    double weight = 0;
    unsigned size = 0;
  };

  const TargetTransformInfo& target_;
  unsigned register_bits_;
  double scalar_ = 0;
  double per_group_ = 0;
  double per_lane_ = 0;
  double vector_work_ = 0;
  double long_work_ = 0;  ///< The part of `vector_work_` on 64-bit values.
  unsigned size_ = 0;     ///< Vector instructions, not weighted.
  bool depends_on_data_ = false;
  HotBlock hottest_;
};

}  // namespace

Advice advise(const Variants& variants, const TargetTransformInfo& target) {
  return Estimate(variants, target).advice();
}

}  // namespace sunda::codegen::widening
