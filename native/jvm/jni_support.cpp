#include "jvm/jni_support.h"

#include <new>
#include <stdexcept>

namespace sunda {
namespace {

const BootMethod kToString{"java/lang/Object", "toString", "()Ljava/lang/String;"};
const BootClass kVirtualMachineError{"java/lang/VirtualMachineError"};

std::atomic<JavaVM*> the_vm = nullptr;

/// Null if the JVM takes no more threads, as at exit.
JNIEnv* attach_this_thread() {
  struct Attachment {
    ~Attachment() { java_vm()->DetachCurrentThread(); }
  };
  std::string name = "sunda";
  JavaVMAttachArgs arguments{JNI_VERSION_10, name.data(), nullptr};
  void* env = nullptr;
  if (java_vm()->AttachCurrentThreadAsDaemon(&env, &arguments) != JNI_OK) return nullptr;
  thread_local const Attachment attachment;
  return static_cast<JNIEnv*>(env);
}

JNIEnv* env_or_null() {
  void* env = nullptr;
  if (java_vm()->GetEnv(&env, JNI_VERSION_10) == JNI_OK) return static_cast<JNIEnv*>(env);
  return attach_this_thread();
}

void set_pending(JNIEnv* env, const char* class_name, const char* message) noexcept {
  jclass type = env->FindClass(class_name);
  if (type == nullptr) return;  // The failure to find it is pending instead.
  env->ThrowNew(type, message);
  env->DeleteLocalRef(type);
}

}  // namespace

void set_java_vm(JavaVM* vm) { the_vm = vm; }

JavaVM* java_vm() { return the_vm; }

JNIEnv* jni_env() {
  JNIEnv* env = env_or_null();
  if (env == nullptr) throw std::runtime_error("the JVM refused to attach a thread");
  return env;
}

void throw_java(JNIEnv* env, const char* class_name, const std::string& message) {
  set_pending(env, class_name, message.c_str());
  throw JavaException();
}

std::string take_java_exception(JNIEnv* env) {
  try {
    const LocalFrame frame(env);
    jthrowable exception = env->ExceptionOccurred();
    env->ExceptionClear();
    if (exception == nullptr) return "no Java exception";
    return from_java_string(env, kToString.call(env, exception));
  } catch (const JavaException&) {
    env->ExceptionClear();
    return "a Java exception whose toString failed";
  }
}

std::string take_linkage_failure(JNIEnv* env) {
  const LocalFrame frame(env);
  jthrowable exception = env->ExceptionOccurred();
  env->ExceptionClear();
  const bool is_transient =
      env->IsInstanceOf(exception, kVirtualMachineError.get(env)) != JNI_FALSE;
  env->Throw(exception);
  if (is_transient) throw JavaException();
  return take_java_exception(env);
}

void translate_current_exception(JNIEnv* env) noexcept {
  if (env->ExceptionCheck()) return;
  try {
    throw;
  } catch (const std::bad_alloc&) {
    set_pending(env, "java/lang/OutOfMemoryError", "Sunda is out of native memory");
  } catch (const std::exception& error) {
    set_pending(env, "java/lang/InternalError", error.what());
  } catch (...) {
    set_pending(env, "java/lang/InternalError", "unknown native exception in Sunda");
  }
}

LocalFrame::LocalFrame(JNIEnv* env, jint capacity) : env_(env) {
  if (env->PushLocalFrame(capacity) != JNI_OK) throw std::bad_alloc();
}

LocalFrame::~LocalFrame() {
  if (is_open_) env_->PopLocalFrame(nullptr);
}

GlobalRef::GlobalRef(JNIEnv* env, jobject object) : ref_(env->NewGlobalRef(object)) {
  // A cleared weak reference gives null too.
  if (!ref_ && !env->IsSameObject(object, nullptr)) throw std::bad_alloc();
}

void GlobalRef::Delete::operator()(jobject ref) const noexcept {
  if (JNIEnv* env = env_or_null()) env->DeleteGlobalRef(ref);
}

std::string from_java_string(JNIEnv* env, jobject string) {
  if (string == nullptr) return {};
  auto* java_text = static_cast<jstring>(string);
  std::string text(env->GetStringUTFLength(java_text), '\0');
  env->GetStringUTFRegion(java_text, 0, env->GetStringLength(java_text), text.data());
  return checked(env, std::move(text));
}

jstring to_java_string(JNIEnv* env, std::string_view text) {
  return checked(env, env->NewStringUTF(std::string(text).c_str()));
}

jclass BootClass::get(JNIEnv* env) const {
  if (jclass known = class_) return known;
  const LocalFrame frame(env);
  auto* found = static_cast<jclass>(env->NewGlobalRef(checked(env, env->FindClass(name_))));
  if (found == nullptr) throw std::bad_alloc();
  jclass none = nullptr;
  if (!class_.compare_exchange_strong(none, found)) env->DeleteGlobalRef(found);
  return class_;
}

jfieldID BootField::id(JNIEnv* env) const {
  if (id_ == nullptr) id_ = checked(env, env->GetFieldID(owner_.get(env), name_, descriptor_));
  return id_;
}

jmethodID BootMethod::id(JNIEnv* env, bool is_static) const {
  if (id_ == nullptr) {
    const auto find = is_static ? &JNIEnv::GetStaticMethodID : &JNIEnv::GetMethodID;
    id_ = checked(env, (env->*find)(owner_.get(env), name_, descriptor_));
  }
  return id_;
}

}  // namespace sunda
