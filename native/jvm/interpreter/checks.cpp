#include "jvm/interpreter/checks.h"

#include <fmt/format.h>

#include "classfile/descriptor.h"
#include "jvm/classes.h"
#include "jvm/interpreter/class_origin.h"

namespace sunda {
namespace {

/// What the instruction could not do, in the words of HotSpot's messages.
std::string action_of(const Frame& frame) {
  const Instruction& instruction = frame.instruction();
  switch (instruction.op) {
    case Bytecode::kArrayLoad: return "load from an array";
    case Bytecode::kArrayStore: return "store to an array";
    case Bytecode::kArrayLength: return "read the array length";
    case Bytecode::kThrow: return "throw exception";
    case Bytecode::kMonitorEnter: return "enter synchronized block";
    case Bytecode::kMonitorExit: return "exit synchronized block";
    case Bytecode::kGetField:
      return fmt::format("read field \"{}\"", frame.pool->link_field(instruction.operand).name);
    case Bytecode::kPutField:
      return fmt::format("assign field \"{}\"", frame.pool->link_field(instruction.operand).name);
    default: {
      const Method& method = frame.pool->link_method(instruction.operand);
      return fmt::format("invoke \"{}.{}()\"", java_name_of(method.owner->name), method.name);
    }
  }
}

std::string class_name_of_object(JNIEnv* env, jobject object) {
  return java_name_of(class_of_object(env, object).name);
}

std::string cast_message(JNIEnv* env, const Class& actual, const Class& target) {
  const std::string from = java_name_of(actual.name), to = java_name_of(target.name);
  const std::string from_place = describe_origin(env, actual),
                    to_place = describe_origin(env, target);
  const std::string places =
      from_place == to_place
          ? fmt::format("{} and {} are in {}", from, to, to_place)
          : fmt::format("{} is in {}; {} is in {}", from, from_place, to, to_place);
  return fmt::format("class {} cannot be cast to class {} ({})", from, to, places);
}

}  // namespace

void check_not_null(JNIEnv* env, const Frame& frame, jobject object) {
  if (object != nullptr) return;
  throw_java(env, "java/lang/NullPointerException",
             fmt::format("Cannot {} because a reference is null", action_of(frame)));
}

void check_index(JNIEnv* env, jobject array, int32_t index) {
  const int32_t length = env->GetArrayLength(static_cast<jarray>(array));
  if (index >= 0 && index < length) return;
  throw_java(env, "java/lang/ArrayIndexOutOfBoundsException",
             fmt::format("Index {} out of bounds for length {}", index, length));
}

void check_array_store(JNIEnv* env, jobject array, jobject value) {
  if (env->IsInstanceOf(value, jni_class(*class_of_object(env, array).component))) return;
  throw_java(env, "java/lang/ArrayStoreException", class_name_of_object(env, value));
}

void check_length(JNIEnv* env, int32_t length) {
  if (length < 0) throw_java(env, "java/lang/NegativeArraySizeException", std::to_string(length));
}

void check_divisor(JNIEnv* env, int64_t divisor) {
  if (divisor == 0) throw_java(env, "java/lang/ArithmeticException", "/ by zero");
}

void check_cast(JNIEnv* env, jobject object, const Class& target) {
  if (env->IsInstanceOf(object, jni_class(target))) return;
  throw_java(env, "java/lang/ClassCastException",
             cast_message(env, class_of_object(env, object), target));
}

void check_receiver(JNIEnv* env, jobject receiver, const Method& method) {
  const Class& owner = *method.owner;
  if (!owner.flags.is_interface() || env->IsInstanceOf(receiver, jni_class(owner))) return;
  throw_java(env, kIncompatibleChange,
             fmt::format("Class {} does not implement the requested interface {}",
                         class_name_of_object(env, receiver), java_name_of(owner.name)));
}

void check_instantiable(JNIEnv* env, const Class& klass) {
  if (klass.flags.is_abstract())
    throw_java(env, "java/lang/InstantiationError", java_name_of(klass.name));
}

}  // namespace sunda
