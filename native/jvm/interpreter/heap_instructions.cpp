#include "jvm/interpreter/heap_instructions.h"

#include <span>
#include <stdexcept>

#include "jvm/classes.h"
#include "jvm/interpreter/checks.h"
#include "jvm/loading/method_handles.h"

namespace sunda {
namespace {

using enum Bytecode;

const BootClass kBooleanArray{"[Z"};

class HeapInstruction {
 public:
  HeapInstruction(JNIEnv* env, Frame& frame)
      : env_(env), frame_(frame), instruction_(frame.instruction()) {}

  void run() {
    switch (instruction_.op) {
      case kLdc: return load_constant();
      case kGetStatic:
      case kGetField: return read_field();
      case kPutStatic:
      case kPutField: return write_field();
      case kArrayLoad: return read_element();
      case kArrayStore: return write_element();
      case kArrayLength: return read_length();
      case kNew: return allocate_object();
      case kNewArray: return allocate_arrays();
      case kCheckCast: return cast();
      case kInstanceOf: return test_instance();
      case kMonitorEnter:
      case kMonitorExit: return use_monitor();
      default: throw std::logic_error("not a heap instruction");
    }
  }

 private:
  Slot pop_non_null() {
    Slot slot = frame_.pop(Kind::kRef);
    check_not_null(env_, frame_, slot.object());
    return slot;
  }

  const Class& named_class() const { return frame_.pool->link_class(instruction_.operand); }

  void load_constant() {
    if (Object simple = frame_.pool->constant(instruction_.operand)) {
      return frame_.push(Kind::kRef, Slot({.object = static_cast<jobject>(simple)}));
    }
    const auto& pool = dynamic_cast<const ClassPool&>(*frame_.pool);
    const Slot boxed(env_, {.object = resolve_constant(env_, pool, instruction_.operand)});
    const Kind kind = instruction_.kind;
    frame_.push(kind, kind == Kind::kRef ? boxed : Slot(unbox(env_, kind, boxed.object())));
  }

  /// Pops the object that has `field`, or initialises the class that does.
  Slot pop_holder(const Field& field) {
    if (!field.flags.is_static()) return pop_non_null();
    initialize_class(env_, *field.owner);
    return {};
  }

  void read_field() {
    const Field& field = frame_.pool->link_field(instruction_.operand);
    const Slot holder = pop_holder(field);
    frame_.push(field.kind, Slot(env_, get_field(env_, holder.object(), field)));
  }

  void write_field() {
    const Field& field = frame_.pool->link_field(instruction_.operand);
    const Slot value = frame_.pop(field.kind);
    set_field(env_, pop_holder(field).object(), field, value.value());
  }

  struct Element {
    Slot array;
    int32_t index;
    Kind kind;
  };

  Element pop_element() {
    const int32_t index = frame_.pop(Kind::kInt).as_int();
    Slot array = pop_non_null();
    check_index(env_, array.object(), index);
    const bool is_boolean = instruction_.kind == Kind::kByte &&
                            env_->IsInstanceOf(array.object(), kBooleanArray.get(env_));
    return {std::move(array), index, is_boolean ? Kind::kBoolean : instruction_.kind};
  }

  void read_element() {
    const auto [array, index, kind] = pop_element();
    frame_.push(kind, Slot(env_, get_element(env_, kind, array.object(), index)));
  }

  void write_element() {
    const Slot value = frame_.pop(instruction_.kind);
    const auto [array, index, kind] = pop_element();
    if (value.object() != nullptr) check_array_store(env_, array.object(), value.object());
    set_element(env_, kind, array.object(), index, value.value());
  }

  void read_length() {
    const Slot array = pop_non_null();
    frame_.push_bits(Kind::kInt, env_->GetArrayLength(static_cast<jarray>(array.object())));
  }

  void allocate_object() {
    const Class& klass = named_class();
    check_instantiable(env_, klass);
    jobject object = checked(env_, env_->AllocObject(jni_class(klass)));  // Initialises the class.
    frame_.push(Kind::kRef, Slot(env_, {.object = object}));
  }

  void allocate_arrays() {
    const Class& klass = frame_.pool->link_array_class(instruction_);
    std::vector<int32_t> lengths(instruction_.bits);
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) {
      *length = frame_.pop(Kind::kInt).as_int();
    }
    for (const int32_t length : lengths) check_length(env_, length);
    frame_.push(Kind::kRef, nested_array(klass, lengths));
  }

  Slot nested_array(const Class& klass, std::span<const int32_t> lengths) const {
    Slot array(env_, {.object = new_array(env_, klass, lengths[0])});
    for (int32_t i = 0; lengths.size() > 1 && i < lengths[0]; ++i) {
      const Slot row = nested_array(*klass.component, lengths.subspan(1));
      set_element(env_, Kind::kRef, array.object(), i, row.value());
    }
    return array;
  }

  void cast() const {
    if (jobject object = frame_.stack.back().object()) check_cast(env_, object, named_class());
  }

  void test_instance() {
    const Slot tested = frame_.pop(Kind::kRef);
    const bool is_instance =
        tested.object() != nullptr && env_->IsInstanceOf(tested.object(), jni_class(named_class()));
    frame_.push_bits(Kind::kInt, is_instance ? 1 : 0);
  }

  void use_monitor() {
    const Slot lock = pop_non_null();
    const auto use =
        instruction_.op == kMonitorEnter ? &JNIEnv::MonitorEnter : &JNIEnv::MonitorExit;
    checked(env_, (env_->*use)(lock.object()));
  }

  JNIEnv* env_;
  Frame& frame_;
  const Instruction& instruction_;
};

}  // namespace

void run_heap_instruction(JNIEnv* env, Frame& frame) { HeapInstruction(env, frame).run(); }

}  // namespace sunda
