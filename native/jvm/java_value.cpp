#include "jvm/java_value.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>

#include "classfile/descriptor.h"
#include "jvm/classes.h"

// JNI spells each function once for each type: the kind, the word in its name, its jvalue member.
#define SUNDA_PRIMITIVES(X) \
  X(kBoolean, Boolean, z)   \
  X(kByte, Byte, b)         \
  X(kChar, Char, c)         \
  X(kShort, Short, s)       \
  X(kInt, Int, i)           \
  X(kLong, Long, j)         \
  X(kFloat, Float, f)       \
  X(kDouble, Double, d)
#define SUNDA_VALUES(X) SUNDA_PRIMITIVES(X) X(kRef, Object, l)

namespace sunda {
namespace {

const BootMethod kNewInstance{"java/lang/reflect/Array", "newInstance",
                              "(Ljava/lang/Class;I)Ljava/lang/Object;"};

/// The array type that a member function of JNIEnv takes first.
template <class Array, class... Rest>
Array as_array_for(void (JNIEnv::* /*function*/)(Array, Rest...), jobject array) {
  return static_cast<Array>(array);
}

const Class& box_class(Kind kind) {
  static std::array<std::atomic<const Class*>, kKindCount> classes;
  std::atomic<const Class*>& known = classes.at(static_cast<size_t>(kind));
  if (known == nullptr) known = &boot_class(box_name_of(kind));
  return *known;
}

jarray new_reference_array(JNIEnv* env, const Class& component, int32_t length) {
  const Class* innermost = &component;
  while (innermost->component != nullptr) innermost = innermost->component;
  // JNI would initialise the class, which making an array must not do.
  if (!innermost->is_initialized()) {
    return kNewInstance.call_static<jarray>(env, jni_class(component), jint{length});
  }
  return checked(env, env->NewObjectArray(length, jni_class(component), nullptr));
}

void call_void(JNIEnv* env, const Method& method, Dispatch dispatch, const jvalue* arguments) {
  jclass owner = jni_class(*method.owner);
  jmethodID id = jni_method(method);
  switch (dispatch) {
    case Dispatch::kStatic: return env->CallStaticVoidMethodA(owner, id, arguments);
    case Dispatch::kVirtual: return env->CallVoidMethodA(arguments->l, id, arguments + 1);
    case Dispatch::kExact:
      return env->CallNonvirtualVoidMethodA(arguments->l, owner, id, arguments + 1);
  }
}

}  // namespace

jvalue to_jni(Kind kind, JavaValue value) {
  switch (kind) {
    case Kind::kBoolean: return {.z = static_cast<jboolean>(value.bits & 1)};
    case Kind::kByte: return {.b = static_cast<jbyte>(value.bits)};
    case Kind::kChar: return {.c = static_cast<jchar>(value.bits)};
    case Kind::kShort: return {.s = static_cast<jshort>(value.bits)};
    case Kind::kInt: return {.i = static_cast<jint>(value.bits)};
    case Kind::kFloat: return {.f = std::bit_cast<jfloat>(static_cast<uint32_t>(value.bits))};
    case Kind::kDouble: return {.d = std::bit_cast<jdouble>(value.bits)};
    case Kind::kRef: return {.l = value.object};
    default: return {.j = value.bits};
  }
}

JavaValue from_jni(Kind kind, jvalue value) {
  switch (kind) {
    case Kind::kBoolean: return {value.z};
    case Kind::kByte: return {value.b};
    case Kind::kChar: return {value.c};
    case Kind::kShort: return {value.s};
    case Kind::kInt: return {value.i};
    case Kind::kLong: return {value.j};
    case Kind::kFloat: return {std::bit_cast<uint32_t>(value.f)};
    case Kind::kDouble: return {std::bit_cast<int64_t>(value.d)};
    case Kind::kRef: return {.object = value.l};
    default: return {};
  }
}

JavaValue get_field(JNIEnv* env, jobject object, const Field& field) {
  jfieldID id = jni_field(field);
  jclass statics = field.flags.is_static() ? jni_class(*field.owner) : nullptr;
  jvalue value{};
  switch (field.kind) {
#define SUNDA_CASE(kind, Type, member)                                                          \
  case Kind::kind:                                                                              \
    value.member =                                                                              \
        statics ? env->GetStatic##Type##Field(statics, id) : env->Get##Type##Field(object, id); \
    break;
    SUNDA_VALUES(SUNDA_CASE)
#undef SUNDA_CASE
    case Kind::kVoid: break;
  }
  // JNI ignores `volatile`.
  if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_acquire);
  return from_jni(field.kind, value);
}

void set_field(JNIEnv* env, jobject object, const Field& field, JavaValue value) {
  jfieldID id = jni_field(field);
  jclass statics = field.flags.is_static() ? jni_class(*field.owner) : nullptr;
  const jvalue raw = to_jni(field.kind, value);
  if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_release);
  switch (field.kind) {
#define SUNDA_CASE(kind, Type, member)                             \
  case Kind::kind:                                                 \
    statics ? env->SetStatic##Type##Field(statics, id, raw.member) \
            : env->Set##Type##Field(object, id, raw.member);       \
    break;
    SUNDA_VALUES(SUNDA_CASE)
#undef SUNDA_CASE
    case Kind::kVoid: break;
  }
  if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

JavaValue get_element(JNIEnv* env, Kind kind, jobject array, int32_t index) {
  jvalue value{};
  switch (kind) {
#define SUNDA_CASE(kind, Type, member)                                                          \
  case Kind::kind:                                                                              \
    env->Get##Type##ArrayRegion(as_array_for(&JNIEnv::Get##Type##ArrayRegion, array), index, 1, \
                                &value.member);                                                 \
    break;
    SUNDA_PRIMITIVES(SUNDA_CASE)
#undef SUNDA_CASE
    default: value.l = env->GetObjectArrayElement(static_cast<jobjectArray>(array), index);
  }
  return from_jni(kind, checked(env, value));
}

void set_element(JNIEnv* env, Kind kind, jobject array, int32_t index, JavaValue value) {
  const jvalue raw = to_jni(kind, value);
  switch (kind) {
#define SUNDA_CASE(kind, Type, member)                                                          \
  case Kind::kind:                                                                              \
    env->Set##Type##ArrayRegion(as_array_for(&JNIEnv::Set##Type##ArrayRegion, array), index, 1, \
                                &raw.member);                                                   \
    break;
    SUNDA_PRIMITIVES(SUNDA_CASE)
#undef SUNDA_CASE
    default: env->SetObjectArrayElement(static_cast<jobjectArray>(array), index, raw.l);
  }
  check_java(env);
}

jarray new_array(JNIEnv* env, const Class& array_class, int32_t length) {
  switch (array_class.element) {
#define SUNDA_CASE(kind, Type, member) \
  case Kind::kind: return checked(env, env->New##Type##Array(length));
    SUNDA_PRIMITIVES(SUNDA_CASE)
#undef SUNDA_CASE
    default: return new_reference_array(env, *array_class.component, length);
  }
}

JavaValue call_method(JNIEnv* env, const Method& method, Dispatch dispatch,
                      const jvalue* arguments) {
  jclass owner = jni_class(*method.owner);
  jmethodID id = jni_method(method);
  jvalue result{};
  switch (method.result) {
#define SUNDA_CASE(kind, Type, member)                                                            \
  case Kind::kind:                                                                                \
    if (dispatch == Dispatch::kStatic) {                                                          \
      result.member = env->CallStatic##Type##MethodA(owner, id, arguments);                       \
    } else if (dispatch == Dispatch::kVirtual) {                                                  \
      result.member = env->Call##Type##MethodA(arguments->l, id, arguments + 1);                  \
    } else {                                                                                      \
      result.member = env->CallNonvirtual##Type##MethodA(arguments->l, owner, id, arguments + 1); \
    }                                                                                             \
    break;
    SUNDA_VALUES(SUNDA_CASE)
#undef SUNDA_CASE
    case Kind::kVoid: call_void(env, method, dispatch, arguments);
  }
  return from_jni(method.result, checked(env, result));
}

jobject box(JNIEnv* env, Kind kind, JavaValue value) {
  if (kind == Kind::kRef) return value.object;
  const Class& klass = box_class(kind);
  initialize_class(env, klass);
  const std::string descriptor = fmt::format("({})L{};", descriptor_of(kind), klass.name);
  const jvalue argument = to_jni(kind, value);
  return call_method(env, *klass.declared_method("valueOf", descriptor), Dispatch::kStatic,
                     &argument)
      .object;
}

JavaValue unbox(JNIEnv* env, Kind kind, jobject object) {
  if (kind == Kind::kRef) return {.object = object};
  if (kind == Kind::kVoid) return {};
  return get_field(env, object, *box_class(kind).find_field("value"));
}

}  // namespace sunda
