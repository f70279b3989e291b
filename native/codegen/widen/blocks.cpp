#include "codegen/widen/blocks.h"

#include <llvm/Analysis/ValueTracking.h>

#include "codegen/widen/operations.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

class BlockWidener {
 public:
  BlockWidener(GroupBuilder& builder, const Variant& variant, const WideFunctions& functions)
      : b_(builder), variant_(variant), functions_(functions) {}

  void widen(BasicBlock& block) {
    for (Instruction& instruction :
         make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
      const Method method = choose_method(b_.shapes, instruction);
      if (method == Method::kOmit) continue;
      if (method == Method::kInTurn || continues_run(instruction, method)) {
        run_.push_back(&instruction);
        continue;
      }
      const bool passes_run = b_.shapes.of(&instruction).is_exact() &&
                              method != Method::kGroupCall && !instruction.mayReadOrWriteMemory();
      if (!passes_run) finish_run();
      b_.define(&instruction, widen(instruction, method));
    }
    finish_run();
  }

 private:
  /// In a cold block, one loop over the lanes does as much as it can.
  bool continues_run(const Instruction& instruction, Method method) const {
    return !run_.empty() && method == Method::kArithmetic &&
           b_.shapes.of(&instruction).is_varying() &&
           b_.shapes.schedule().step(instruction.getParent()).cold;
  }

  void finish_run() {
    if (run_.empty()) return;
    for (const auto [instruction, lanes] : zip(run_, b_.lane_by_lane(run_))) {
      b_.define(instruction, {.lanes = lanes});
    }
    run_.clear();
  }

  Wide widen(Instruction& instruction, Method method) {
    switch (method) {
      case Method::kGroupCall: return {.first = call_for_group(cast<CallInst>(instruction))};
      case Method::kVariable: return {.first = allocate(cast<AllocaInst>(instruction))};
      case Method::kOnce: return {.first = b_.copy_for_first(instruction)};
      case Method::kArithmetic: return compute(instruction);
      case Method::kAccess: return {.lanes = widen_access(b_, instruction)};
      case Method::kWideCall: return {.lanes = call_wide(cast<CallInst>(instruction))};
      case Method::kCombinedUpdate: combine_update(b_, cast<AtomicRMWInst>(instruction)); break;
      case Method::kOmit:
      case Method::kInTurn: break;
    }
    return {};
  }

  Wide compute(Instruction& instruction) {
    const Shape shape = b_.shapes.of(&instruction);
    Wide wide = shape.is_varying() ? Wide{} : follow_stride(b_, instruction);
    if (!shape.is_exact()) wide.lanes = widen_arithmetic(b_, instruction);
    return wide;
  }

  Value* call_for_group(CallInst& call) {
    const auto argument = [&](unsigned index) {
      return b_.in_lane(call.getArgOperand(index), b_.lowest_lane(b_.bits(b_.mask)));
    };
    switch (group_call(call)) {
      case GroupCall::kLane: return b_.getInt32(0);
      case GroupCall::kLanes: return b_.getInt32(b_.width);
      case GroupCall::kBatch:
      case GroupCall::kBroadcast: return b_.in_lane(call.getArgOperand(0), b_.getInt32(0));
      case GroupCall::kAnyLane: return b_.any(b_.where(b_.lanes(call.getArgOperand(0))));
      case GroupCall::kCallHost: {
        Value* function = b_.CreateIntToPtr(argument(0), b_.getPtrTy());
        return b_.CreateCall(FunctionType::get(b_.getVoidTy(), b_.getInt64Ty(), false), function,
                             argument(1));
      }
      default: return b_.copy_for_first(call);
    }
  }

  Value* allocate(const AllocaInst& variable) {
    BasicBlock& entry = b_.GetInsertBlock()->getParent()->getEntryBlock();
    return new AllocaInst(ArrayType::get(b_.getInt8Ty(), lane_bytes(variable) * b_.width),
                          variable.getAddressSpace(), nullptr,
                          std::max(variable.getAlign(), Align(64)), variable.getName(),
                          InsertPosition(entry.begin()));
  }

  Value* call_wide(CallInst& call) {
    SmallVector<Value*> arguments;
    for (Value* argument : call.args()) {
      arguments.push_back(b_.shapes.of(argument).is_uniform() ? b_.first(argument)
                                                              : b_.lanes(argument));
    }
    arguments.push_back(b_.bits(b_.mask));
    return b_.CreateCall(functions_.lookup(variant_.callees.lookup(&call)), arguments);
  }

  GroupBuilder& b_;
  const Variant& variant_;
  const WideFunctions& functions_;
  SmallVector<Instruction*> run_;  ///< Put off, to share one loop over the lanes.
};

}  // namespace

bool is_safe_without_lanes(const Shapes& shapes, const Instruction& instruction) {
  if (isa<PHINode>(instruction)) return true;
  if (instruction.isTerminator()) {
    return instruction.getNumSuccessors() < 2 || shapes.diverges(*instruction.getParent());
  }
  switch (choose_method(shapes, instruction)) {
    case Method::kOmit:
    case Method::kArithmetic: return true;
    case Method::kOnce: return isSafeToSpeculativelyExecute(&instruction);
    case Method::kGroupCall: return instruction.getNumOperands() == 1;
    default: return false;
  }
}

void widen_block(GroupBuilder& builder, const Variant& variant, const WideFunctions& functions,
                 BasicBlock& block) {
  BlockWidener(builder, variant, functions).widen(block);
}

}  // namespace sunda::codegen::widening
