#include "jvm/resume.h"

#include <algorithm>
#include <stdexcept>

#include "classfile/decoder.h"
#include "classfile/descriptor.h"
#include "jvm/classes.h"
#include "jvm/interpreter/arithmetic.h"
#include "jvm/interpreter/checks.h"
#include "jvm/interpreter/frame.h"
#include "jvm/interpreter/heap_instructions.h"
#include "jvm/interpreter/stack_traces.h"
#include "jvm/loading/jvm_class.h"
#include "jvm/loading/method_handles.h"

namespace sunda {
namespace {

using enum Bytecode;

const BootClass kThrowable{"java/lang/Throwable"};

/// Asking for room costs nothing on HotSpot, and keeps -Xcheck:jni quiet about large frames.
constexpr jint kLocalReferences = 1 << 14;

Frame restore(const ResumedFrame& saved) {
  const Code* code = saved.method->code();
  if (code == nullptr || saved.pc < 0 || saved.pc >= std::ssize(code->instructions)) {
    throw std::invalid_argument("a frame of " + saved.method->name + " has no such instruction");
  }
  Frame frame(*saved.method);
  frame.pc = saved.pc;
  frame.locals.resize(std::max(frame.locals.size(), saved.locals.size()));
  std::ranges::transform(saved.locals, frame.locals.begin(),
                         [](JavaValue value) { return Slot(value); });
  for (const JavaValue value : saved.stack) frame.stack.emplace_back(value);
  return frame;
}

int switch_target(const Switch& table, int32_t key) {
  const auto found =
      std::ranges::lower_bound(table.cases, key, {}, &std::pair<int32_t, int>::first);
  return found != table.cases.end() && found->first == key ? found->second : table.otherwise;
}

class Interpreter {
 public:
  Interpreter(JNIEnv* env, std::span<const ResumedFrame> saved) : env_(env), splicer_(env) {
    frames_.reserve(saved.size() + 1);
    for (const ResumedFrame& frame : saved) frames_.push_back(restore(frame));
  }

  /// Returns the result, with a local reference of its own.
  JavaValue run() {
    while (!frames_.empty()) {
      try {
        run_until_failure();
      } catch (const JavaException&) {
        unwind(take_pending_exception());
      }
    }
    if (escaped_.object() != nullptr) {
      env_->Throw(static_cast<jthrowable>(escaped_.object()));
      throw JavaException();
    }
    return {result_.bits(), env_->NewLocalRef(result_.object())};
  }

 private:
  void run_until_failure() {
    try {
      while (!frames_.empty()) step(frames_.back());
    } catch (const JvmLinkageError& error) {
      env_->Throw(error.throwable());
      throw JavaException();
    } catch (const LinkageError& error) {
      throw_java(env_, error.java_class(), error.what());
    }
  }

  Slot take_pending_exception() {
    Slot exception(env_, {.object = env_->ExceptionOccurred()});
    env_->ExceptionClear();
    splicer_.splice(exception.object(), frames_);
    return exception;
  }

  /// Runs an instruction that transfers control, or else any other and moves on.
  void step(Frame& frame) {
    const Instruction& instruction = frame.instruction();
    switch (instruction.op) {
      case kIf:
      case kIfCompare: frame.pc = test(frame) ? instruction.operand : frame.pc + 1; break;
      case kGoto: frame.pc = instruction.operand; break;
      case kSwitch:
        frame.pc = switch_target(frame.code->switches[instruction.operand],
                                 frame.pop(Kind::kInt).as_int());
        break;
      case kSubroutine:
        if (instruction.bits == 0) frame.push_bits(Kind::kInt, frame.pc + 1);
        frame.pc = instruction.bits == 0 ? instruction.operand
                                         : frame.locals[instruction.operand].as_int();
        break;
      case kReturn: leave(frame); break;
      case kThrow:
        check_not_null(env_, frame, frame.stack.back().object());
        unwind(frame.pop(Kind::kRef));
        break;
      case kInvokeDynamic: invoke_dynamic(frame); break;
      default: execute(frame); ++frame.pc;
    }
  }

  void execute(Frame& frame) {
    const Instruction& instruction = frame.instruction();
    const Kind kind = instruction.kind;
    if (instruction.op >= kAdd && instruction.op <= kXor) return calculate(frame);
    switch (instruction.op) {
      case kNop: break;
      case kConst: frame.push_bits(kind, instruction.bits); break;
      case kLoad: frame.push(kind, frame.locals[instruction.operand]); break;
      case kStore: frame.locals[instruction.operand] = frame.pop(kind); break;
      case kIncrement: {
        Slot& local = frame.locals[instruction.operand];
        local = Slot({static_cast<int32_t>(local.as_int() + instruction.bits)});
        break;
      }
      case kShuffle: shuffle(instruction, frame.stack); break;
      case kCompare: calculate(frame); break;
      case kConvert: {
        const auto to = static_cast<Kind>(instruction.operand);
        frame.push_bits(to, convert(kind, to, frame.pop(kind).bits()));
        break;
      }
      case kInvokeVirtual:
      case kInvokeSpecial:
      case kInvokeStatic: invoke(frame); break;
      default: run_heap_instruction(env_, frame);
    }
  }

  void calculate(Frame& frame) {
    const Instruction& instruction = frame.instruction();
    const Bytecode op = instruction.op;
    const Kind kind = instruction.kind;
    const bool is_shift = op >= kShl && op <= kUshr;
    const Slot right = op == kNeg ? Slot() : frame.pop(is_shift ? Kind::kInt : kind);
    const int64_t left = frame.pop(kind).bits();
    if (op == kDiv || op == kRem) {
      if (kind == Kind::kInt) check_divisor(env_, right.as_int());
      if (kind == Kind::kLong) check_divisor(env_, right.bits());
    }
    frame.push_bits(op == kCompare ? Kind::kInt : kind, compute(instruction, left, right.bits()));
  }

  bool test(Frame& frame) {
    const Instruction& branch = frame.instruction();
    const Slot right = branch.op == kIfCompare ? frame.pop(branch.kind) : Slot();
    const Slot left = frame.pop(branch.kind);
    if (branch.kind != Kind::kRef) return holds(branch.condition, left.as_int(), right.as_int());
    return (env_->IsSameObject(left.object(), right.object()) != JNI_FALSE) ==
           (branch.condition == Condition::kEq);
  }

  void leave(Frame& frame) {
    const Kind kind = frame.method->result;
    Slot value = frame.pop(kind);
    if (kind != Kind::kRef) value = Slot(from_jni(kind, to_jni(kind, value.value())));  // Narrows.
    frames_.pop_back();
    if (frames_.empty()) {
      result_ = std::move(value);
      return;
    }
    frames_.back().push(kind, std::move(value));
    ++frames_.back().pc;
  }

  void unwind(Slot exception) {
    for (; !frames_.empty(); frames_.pop_back()) {
      Frame& frame = frames_.back();
      for (const Handler& handler : frame.code->handlers) {
        if (!catches(frame, handler, exception.object())) continue;
        frame.stack.assign(1, exception);
        frame.pc = handler.target;
        return;
      }
    }
    escaped_ = std::move(exception);
  }

  bool catches(const Frame& frame, const Handler& handler, jobject exception) const {
    if (frame.pc < handler.begin || frame.pc >= handler.end) return false;
    if (handler.catch_type == 0) return true;
    try {
      const Class* type = frame.pool->klass(handler.catch_type);
      return type != nullptr && env_->IsInstanceOf(exception, jni_class(*type));
    } catch (const JavaException&) {
      env_->ExceptionClear();  // Out of stack or memory. Outer handlers must still release locks.
      return false;
    }
  }

  static std::vector<Slot> pop_arguments(Frame& frame, std::span<const Kind> kinds) {
    std::vector<Slot> arguments(kinds.size());
    for (size_t i = kinds.size(); i-- > 0;) arguments[i] = frame.pop(kinds[i]);
    return arguments;
  }

  void invoke(Frame& frame) {
    const Instruction& call = frame.instruction();
    const Method& method = frame.pool->link_method(call.operand);
    const std::vector<Slot> arguments = pop_arguments(frame, method.parameters);
    if (call.op == kInvokeStatic) {
      initialize_class(env_, *method.owner);
    } else {
      check_not_null(env_, frame, arguments[0].object());
      check_receiver(env_, arguments[0].object(), method);
    }
    jobject handle = nullptr;
    if (call.op != kInvokeSpecial && !is_expansion(frame)) {
      handle = handle_for_call(env_, class_pool(frame), index_of_entry(call.operand), method);
    }
    Slot result = handle != nullptr ? call_handle(handle, method.descriptor, arguments)
                                    : call_directly(method, call.op, arguments);
    // A throwable that a call builds or returns may never be thrown, or not from here.
    mend_if_throwable(method.name == "<init>" ? arguments[0].object() : result.object());
    frame.push(method.result, std::move(result));
  }

  /// An expansion is interpreted, as that is much cheaper than linking its call site.
  void invoke_dynamic(Frame& frame) {
    const int entry = frame.instruction().operand;
    if (const Method* expansion = frame.pool->expand_dynamic(entry))
      return enter(*expansion, frame);
    jobject handle = link_call_site(env_, class_pool(frame), entry);
    const std::string_view descriptor = class_pool(frame).file().pool.dynamic(entry).descriptor;
    std::vector<Kind> kinds;
    std::ranges::transform(parse_signature(descriptor).parameters, std::back_inserter(kinds),
                           kind_of);
    Slot result = call_handle(handle, descriptor, pop_arguments(frame, kinds));
    mend_if_throwable(result.object());
    frame.push(frame.instruction().kind, std::move(result));
    ++frame.pc;
  }

  void enter(const Method& method, Frame& caller) {
    Frame callee(method);
    const auto arguments = caller.stack.end() - callee.code->max_locals;  // It has no other locals.
    std::move(arguments, caller.stack.end(), callee.locals.begin());
    caller.stack.erase(arguments, caller.stack.end());
    frames_.push_back(std::move(callee));
  }

  static bool is_expansion(const Frame& frame) { return jni_method(*frame.method) == nullptr; }
  static const ClassPool& class_pool(const Frame& frame) {
    return static_cast<const ClassPool&>(*frame.pool);
  }

  Slot call_directly(const Method& method, Bytecode op, std::span<const Slot> arguments) {
    raw_arguments_.clear();
    for (size_t i = 0; i < arguments.size(); ++i) {
      raw_arguments_.push_back(to_jni(method.parameters[i], arguments[i].value()));
    }
    Dispatch dispatch = op == kInvokeStatic ? Dispatch::kStatic : Dispatch::kExact;
    if (op == kInvokeVirtual && !method.flags.is_private()) dispatch = Dispatch::kVirtual;
    return {env_, call_method(env_, method, dispatch, raw_arguments_.data())};
  }

  Slot call_handle(jobject handle, std::string_view descriptor, std::span<const Slot> arguments) {
    std::vector<JavaValue> values(arguments.size());
    std::ranges::transform(arguments, values.begin(), &Slot::value);
    return {env_, invoke_handle(env_, handle, descriptor, values)};
  }

  void mend_if_throwable(jobject object) {
    if (object != nullptr && env_->IsInstanceOf(object, kThrowable.get(env_))) {
      splicer_.splice(object, frames_);
    }
  }

  JNIEnv* env_;
  TraceSplicer splicer_;
  std::vector<Frame> frames_;
  std::vector<jvalue> raw_arguments_;
  Slot result_, escaped_;
};

}  // namespace

JavaValue resume(JNIEnv* env, std::span<const ResumedFrame> frames) {
  LocalFrame locals(env, kLocalReferences);
  JavaValue result = Interpreter(env, frames).run();
  result.object = locals.close(result.object);
  return result;
}

}  // namespace sunda
