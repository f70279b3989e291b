#include "jvm/classes.h"

#include "classfile/descriptor.h"
#include "jvm/java_value.h"
#include "jvm/loading/jvm_class.h"
#include "support/refusal.h"

namespace sunda {
namespace {

const BootClass kClass{"java/lang/Class"};
const BootMethod kIsPrimitive{"java/lang/Class", "isPrimitive", "()Z"};
const BootMethod kIdentityHash{"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I"};

jobject as_jni(Object object) { return static_cast<jobject>(object); }

}  // namespace

const Class& class_from_jni(JNIEnv* env, jclass klass) {
  try {
    return JvmClass::of(env, klass);
  } catch (const JavaException&) {
    throw Refusal("a class cannot be linked: " + take_linkage_failure(env));
  }
}

const Class& class_of_object(JNIEnv* env, jobject object) {
  const LocalFrame frame(env);
  return class_from_jni(env, env->GetObjectClass(object));
}

const Class& boot_class(std::string_view name) {
  JNIEnv* env = jni_env();
  const LocalFrame frame(env);
  try {
    return JvmClass::of(env, load_class(env, nullptr, name));
  } catch (const JavaException&) {
    throw Refusal(java_name_of(name) + " cannot be loaded: " + take_linkage_failure(env));
  }
}

jfieldID jni_field(const Field& field) { return static_cast<jfieldID>(field.host_id); }

jmethodID jni_method(const Method& method) { return static_cast<jmethodID>(method.host_id); }

bool is_unloaded(JNIEnv* env, const Class& klass) {
  return env->IsSameObject(jni_class(klass), nullptr);
}

void initialize_class(JNIEnv* env, const Class& klass) {
  if (klass.is_initialized()) return;
  // JNI specifies that this initialises the class. Unlike a call, it adds no frame to stack traces.
  env->GetMethodID(jni_class(klass), "hashCode", "()I");
  check_java(env);
}

Object JvmHeap::hold(jobject object) { return held_.emplace_back(jni_env(), object).get(); }

const Class& JvmHeap::class_of(Object object) { return class_of_object(jni_env(), as_jni(object)); }

const Class* JvmHeap::mirrored_class(Object object) {
  JNIEnv* env = jni_env();
  if (object == nullptr || !env->IsInstanceOf(as_jni(object), kClass.get(env))) return nullptr;
  if (kIsPrimitive.call<bool>(env, as_jni(object))) return nullptr;
  return &class_from_jni(env, static_cast<jclass>(object));
}

bool JvmHeap::same(Object a, Object b) { return jni_env()->IsSameObject(as_jni(a), as_jni(b)); }

int32_t JvmHeap::identity_hash(Object object) {
  return kIdentityHash.call_static<jint>(jni_env(), as_jni(object));
}

Object JvmHeap::read_object(Object object, const Field& field) {
  JNIEnv* env = jni_env();
  const LocalFrame frame(env);
  return hold(get_field(env, as_jni(object), field).object);
}

int64_t JvmHeap::read_bits(Object object, const Field& field) {
  return get_field(jni_env(), as_jni(object), field).bits;
}

int32_t JvmHeap::length(Object array) {
  return jni_env()->GetArrayLength(static_cast<jarray>(array));
}

Object JvmHeap::element(Object array, int32_t index) {
  if (index < 0 || index >= length(array)) return nullptr;
  JNIEnv* env = jni_env();
  const LocalFrame frame(env);
  return hold(get_element(env, Kind::kRef, as_jni(array), index).object);
}

}  // namespace sunda
