// Functions, control flow, calls and exits.
//
// A real callee takes `Fixed` arguments and then its own. It gives a status and its results. The
// status is 0, or else the exit that began the unwinding, plus one, with a class id above it.
#include "codegen/lowering/lower.h"

#include <llvm/IR/Module.h>

#include "codegen/lowering/aliasing.h"
#include "codegen/lowering/operations.h"
#include "codegen/lowering/polls.h"
#include "compiler/interval.h"
#include "device_code/lane.h"
#include "support/settings.h"

namespace sunda {
namespace lowering {
namespace {

using namespace llvm;
using ir::Op;

enum Fixed : uint8_t {
  kLaunch,
  kLane,
  kItem,
  kCarried,
  kStackFloor = kCarried,
  kDepth,
  kFixedCount
};

constexpr int kClassShift = 16;

/// What the functions of one program share.
struct Unit {
  const Program& program;
  const Kernel& kernel;
  const Aliasing aliasing;
  std::map<const ir::Function*, Function*> functions = {};
  /// If not, the item keeps its lane in registers.
  bool callees_use_lane = false;
};

Value* carried_slot(Emitter& b, Value* carried, size_t number) {
  return b.at(carried, number * sizeof(int64_t));
}

Type* carried_type(Emitter& b, size_t number) {
  return value_type(b.getContext(), stack_kind(b.program.carried[number]->kind));
}

void clear_carried(Emitter& b, Value* carried) {
  for (size_t k = 0; k < b.program.carried.size(); k++) {
    b.CreateStore(Constant::getNullValue(carried_type(b, k)), carried_slot(b, carried, k));
  }
}

/// The phis of a block that writes a record and returns. Exits share it, as a copy for each would
/// be most of a large kernel.
struct Recorder {
  PHINode *exit = nullptr, *status = nullptr;
  SmallVector<PHINode*> words;
};

class FunctionLowering {
 public:
  FunctionLowering(const Unit& unit, const ir::Function& source)
      : unit_(unit),
        source_(source),
        is_item_(&source == unit.program.ir->functions[0]),
        b_(unit.program, unit.kernel, unit.aliasing, *unit.functions.at(&source)) {
    b_.launch = argument(kLaunch);
    b_.lane = argument(kLane);
  }

  void run() {
    define_arguments();
    addresses_.emplace(b_, source_);
    polls_.emplace(b_, *addresses_, source_);
    for (size_t k = 0; k < source_.blocks.size(); k++) starts_.push_back(b_.new_block());
    b_.CreateBr(starts_[0]);
    for (const ir::Block* block : source_.blocks) {
      b_.SetInsertPoint(starts_[block->id]);
      const auto body =
          std::ranges::find_if(block->values, [](auto* value) { return !value->is(Op::kPhi); });
      for (const ir::Value* phi : make_range(block->values.begin(), body)) {
        b_.define(*phi, b_.CreatePHI(type_of(*phi), phi->args.size()));
      }
      polls_->enter(*block);
      for (const ir::Value* value : block->values) {
        if (value->is_terminator()) polls_->leave(*block);
        if (!value->is(Op::kPhi)) b_.define(*value, lower(*value));
        addresses_->define(*value);
      }
      ends_.push_back(b_.GetInsertBlock());
    }
    for (const ir::Block* block : source_.blocks) fill_phis(*block);
    polls_->finish(starts_, ends_);
  }

 private:
  Value* argument(int64_t index) const { return b_.function.getArg(index); }
  Type* type_of(const ir::Value& value) const { return value_type(b_.getContext(), value.type); }

  void define_arguments() {
    for (size_t k = 0; is_item_ && k < unit_.program.carried.size(); k++) {
      carried_.push_back(
          b_.CreateLoad(carried_type(b_, k), carried_slot(b_, argument(kCarried), k)));
    }
    for (const ir::Block* block : source_.blocks) {
      for (ir::Value* value : block->values) {
        value->for_each_use([&](const ir::Value* use) {
          if (use->is(Op::kItem)) b_.define(*use, argument(kItem));
          if (use->is(Op::kCarried)) b_.define(*use, carried_[use->bits]);
          if (use->is(Op::kParameter)) b_.define(*use, argument(kFixedCount + use->bits));
        });
      }
    }
    depth_ = is_item_ ? b_.getInt32(0) : argument(kDepth);
    stack_floor_ = is_item_ ? nullptr : argument(kStackFloor);
    if (is_item_ && unit_.program.calls) {
      Value* room = b_.launch_member(offsetof(abi::Launch, stack_bytes), b_.getInt32Ty());
      Value* now = stack_pointer();
      stack_floor_ = b_.CreateSub(now, b_.CreateZExt(room, b_.getInt64Ty()));
    }
  }

  Value* stack_pointer() { return b_.call("sunda_stack_pointer", b_.getInt64Ty(), {}); }

  void fill_phis(const ir::Block& block) {
    for (const ir::Value* phi : block.values) {
      if (!phi->is(Op::kPhi)) break;
      for (const auto [operand, from] : zip(phi->args, block.predecessors)) {
        cast<PHINode>(b_[phi])->addIncoming(b_[operand], ends_[from->id]);
      }
    }
  }

  Value* lower(const ir::Value& value) {
    if (value.is_arithmetic()) return lower_arithmetic(b_, value);
    switch (value.op) {
      case Op::kIdentity: return b_.call("sunda_new_identity", type_of(value), b_.lane);
      case Op::kMaySpin: return b_.call("sunda_may_spin", type_of(value), b_.lane);
      case Op::kRandom: return b_.call("sunda_random", type_of(value), b_.lane);
      case Op::kHasStack: return has_stack();
      case Op::kCall: return call(value);
      case Op::kResult: return b_.CreateExtractValue(b_[value.args[0]], 1 + value.bits);
      case Op::kPoll: polls_->lower(value); break;
      case Op::kGuard: guard(value); break;
      case Op::kExit: leave(*value.exit, status_of(*value.exit)); break;
      case Op::kReturn: is_item_ ? end_item(value) : give(b_.getInt32(0), &value); break;
      case Op::kJump:
      case Op::kBranch:
      case Op::kSwitch: branch(value); break;
      default: return lower_heap_operation(b_, *addresses_, value);
    }
    return nullptr;
  }

  void branch(const ir::Value& value) {
    const auto target = [&](size_t k) { return starts_[value.block->successors[k]->id]; };
    if (value.is(Op::kJump)) {
      b_.CreateBr(target(0));
    } else if (value.is(Op::kBranch)) {
      b_.CreateCondBr(b_[value.args[0]], target(0), target(1));
    } else {
      SwitchInst* table = b_.CreateSwitch(b_[value.args[0]], target(0));
      for (size_t k = 0; k < value.keys.size(); k++)
        table->addCase(b_.getInt32(value.keys[k]), target(k + 1));
    }
  }

  Value* has_stack() {
    Value* has_bytes = b_.CreateICmpSGT(stack_pointer(), stack_floor_);
    if (!source_.has_effects) return has_bytes;
    return b_.CreateAnd(has_bytes,
                        b_.CreateICmpULT(depth_, b_.getInt32(abi::kMaxCallsWithEffects)));
  }

  Value* call(const ir::Value& value) {
    Value* lane = unit_.callees_use_lane ? b_.lane : Constant::getNullValue(b_.getPtrTy());
    Value* depth =
        value.callee->has_effects ? b_.CreateAdd(depth_, b_.getInt32(1)) : b_.getInt32(0);
    SmallVector<Value*> arguments = {b_.launch, lane, argument(kItem), stack_floor_, depth};
    for (const ir::Value* operand : value.args) arguments.push_back(b_[operand]);
    Value* outcome = b_.CreateCall(unit_.functions.at(value.callee), arguments);
    Value* status = b_.CreateExtractValue(outcome, 0);
    leave_unless(b_.CreateIsNull(status), *value.exit, status);
    if (unit_.kernel.target.polls) addresses_->reload(value);
    return outcome;
  }

  void guard(const ir::Value& value) {
    if (value.is_covered || b_.is_proved(value, kPasses) || settings().test.no_guards) return;
    leave_unless(b_[value.args[0]], *value.exit, nullptr);
  }

  /// `status` is a callee's, or else null.
  void leave_unless(Value* condition, const ir::Exit& exit, Value* status) {
    BasicBlock *passed = b_.new_block(), *failed = b_.new_block();
    b_.CreateCondBr(condition, passed, failed, b_.odds(true));
    b_.SetInsertPoint(failed);
    leave(exit, status != nullptr ? status : status_of(exit));
    b_.SetInsertPoint(passed);
  }

  Value* status_of(const ir::Exit& exit) {
    return b_.CreateOr(b_.CreateShl(b_[exit.class_id], kClassShift), exit.id + 1);
  }

  void leave(const ir::Exit& exit, Value* status) {
    if (!source_.has_effects) return give(status, nullptr);
    SmallVector<Value*> saved;
    if (exit.point.frames.empty()) {
      for (Value* value : carried_) saved.push_back(b_.as_word(value));
    } else {
      for (const ir::Value* value : exit.saved) saved.push_back(b_.as_word(b_[value]));
      if (unit_.program.allocates) b_.call("sunda_keep_objects", b_.getVoidTy(), b_.lane);
    }
    const Recorder& recorder = recorder_for(saved.size());
    BasicBlock* from = b_.GetInsertBlock();
    recorder.exit->addIncoming(b_.getInt32(exit.id), from);
    recorder.status->addIncoming(status, from);
    for (const auto [phi, word] : zip(recorder.words, saved)) phi->addIncoming(word, from);
    b_.CreateBr(recorder.exit->getParent());
  }

  const Recorder& recorder_for(size_t words) {
    const auto [entry, is_new] = recorders_.try_emplace(words);
    Recorder& recorder = entry->second;
    if (!is_new) return recorder;
    const IRBuilderBase::InsertPointGuard guard(b_);
    b_.SetInsertPoint(b_.new_block());
    recorder.exit = b_.CreatePHI(b_.getInt32Ty(), 2);
    recorder.status = b_.CreatePHI(b_.getInt32Ty(), 2);
    for (size_t k = 0; k < words; k++) recorder.words.push_back(b_.CreatePHI(b_.getInt64Ty(), 2));
    record_and_return(recorder);
    return recorder;
  }

  void record_and_return(const Recorder& recorder) {
    const auto& [exit, status, words] = recorder;
    Value* cause = b_.CreateSub(b_.CreateAnd(status, (1 << kClassShift) - 1), b_.getInt32(1));
    Value* class_id = b_.CreateLShr(status, kClassShift);
    Value* record = b_.call("sunda_add_record", b_.getPtrTy(),
                            {b_.launch, argument(kItem), exit, cause, class_id});
    for (size_t k = 0; k < words.size(); k++) {
      b_.CreateStore(words[k], b_.at(record, (abi::kRecordHeaderWords + k) * sizeof(int64_t)));
    }
    if (!is_item_) return give(status, nullptr);
    clear_carried(b_, argument(kCarried));
    b_.CreateRetVoid();
  }

  void give(Value* status, const ir::Value* returning) {
    Value* outcome = b_.CreateInsertValue(PoisonValue::get(b_.function.getReturnType()), status, 0);
    for (size_t k = 0; returning != nullptr && k < returning->args.size(); k++) {
      outcome = b_.CreateInsertValue(outcome, b_[returning->args[k]], 1 + k);
    }
    b_.CreateRet(outcome);
  }

  void end_item(const ir::Value& returning) {
    for (size_t k = 0; k < carried_.size(); k++) {
      Value* value = b_[returning.args[k]];
      if (returning.args[k]->type == Kind::kRef) {
        Value* none = b_.getInt32(0);
        note_link(b_, none, b_.CreateSelect(b_.CreateICmpEQ(value, carried_[k]), none, value));
      }
      b_.CreateStore(value, carried_slot(b_, argument(kCarried), k));
    }
    b_.CreateRetVoid();
  }

  const Unit& unit_;
  const ir::Function& source_;
  const bool is_item_;
  Emitter b_;
  std::optional<ArrayAddresses> addresses_;
  std::optional<Polls> polls_;
  /// The first and last LLVM block of each IR block.
  std::vector<BasicBlock*> starts_, ends_;
  /// As the item finds them.
  SmallVector<Value*> carried_;
  Value* stack_floor_ = nullptr;
  /// The number of callees with effects that are in progress.
  Value* depth_ = nullptr;
  /// By the number of their words.
  std::map<size_t, Recorder> recorders_;
};

Function* declare_hook(Module& module, StringRef name, ArrayRef<Type*> parameters) {
  auto* type = FunctionType::get(Type::getVoidTy(module.getContext()), parameters, false);
  Function* hook = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  hook->addFnAttr(Attribute::AlwaysInline);
  hook->setDoesNotThrow();
  return hook;
}

Function* declare_callee(Module& module, const ir::Function& callee) {
  IRBuilder<> b(module.getContext());
  SmallVector<Type*> parameters = {b.getPtrTy(), b.getPtrTy(), b.getInt64Ty(), b.getInt64Ty(),
                                   b.getInt32Ty()};
  for (const ir::Type type : callee.parameters)
    parameters.push_back(value_type(b.getContext(), type));
  SmallVector<Type*> outcome = {b.getInt32Ty()};
  for (const ir::Type type : callee.results) outcome.push_back(value_type(b.getContext(), type));
  auto* type = FunctionType::get(StructType::get(b.getContext(), outcome), parameters, false);
  Function* function = Function::Create(type, GlobalValue::InternalLinkage, callee.name, module);
  function->setDoesNotThrow();
  return function;
}

bool uses_lane(const ir::Function& function) {
  return any_of(function.blocks, [](const ir::Block* block) {
    return any_of(block->values, [](const ir::Value* value) {
      return value->is(Op::kIdentity) || value->is(Op::kMaySpin) || value->is(Op::kRandom);
    });
  });
}

void define_traits(const Unit& unit, Module& module) {
  const device::Traits traits{.carried_words = static_cast<int32_t>(unit.program.carried.size()),
                              .record_words = unit.program.record_words,
                              .is_ordered = unit.program.ordered,
                              .can_exit = unit.kernel.traits.can_exit,
                              .allocates = unit.program.allocates,
                              .polls = unit.kernel.target.polls,
                              .is_on_host = unit.kernel.target.machine == Target::Machine::kHost,
                              .may_tile = unit.kernel.may_tile};
  const auto words = std::bit_cast<std::array<uint32_t, sizeof traits / sizeof(uint32_t)>>(traits);
  Constant* value = ConstantDataArray::get(module.getContext(), words);
  auto* variable = cast<GlobalVariable>(module.getOrInsertGlobal("sunda_traits", value->getType()));
  variable->setInitializer(value);
  variable->setConstant(true);
}

void define_carried_hooks(const Unit& unit, Module& module) {
  Type* pointer = PointerType::getUnqual(module.getContext());
  Function& clear = *declare_hook(module, "sunda_clear_carried", pointer);
  Emitter clearing(unit.program, unit.kernel, unit.aliasing, clear);
  clear_carried(clearing, clear.getArg(0));
  clearing.CreateRetVoid();

  Function& take = *declare_hook(module, "sunda_take_carried", {pointer, pointer});
  Emitter b(unit.program, unit.kernel, unit.aliasing, take);
  for (size_t k = 0; k < unit.program.carried.size(); k++) {
    Value* word = b.as_word(b.CreateLoad(carried_type(b, k), carried_slot(b, take.getArg(0), k)));
    b.CreateStore(word, carried_slot(b, take.getArg(1), k));
  }
  clear_carried(b, take.getArg(0));
  b.CreateRetVoid();
}

void lower_program(const Program& program, const Kernel& kernel, Module& module) {
  Unit unit{program, kernel, Aliasing(program, kernel.target, module.getContext())};
  const std::vector<ir::Function*>& functions = program.ir->functions;
  IRBuilder<> b(module.getContext());
  unit.functions[functions[0]] = declare_hook(
      module, "sunda_item", {b.getPtrTy(), b.getPtrTy(), b.getInt64Ty(), b.getPtrTy()});
  for (const ir::Function* callee : drop_begin(functions)) {
    unit.functions[callee] = declare_callee(module, *callee);
    unit.callees_use_lane |= program.allocates || uses_lane(*callee);
  }
  for (const ir::Function* function : functions) FunctionLowering(unit, *function).run();
  define_traits(unit, module);
  define_carried_hooks(unit, module);
}

}  // namespace
}  // namespace lowering

void lower(const Program& program, const Kernel& kernel, llvm::Module& module) {
  lowering::lower_program(program, kernel, module);
}

}  // namespace sunda
