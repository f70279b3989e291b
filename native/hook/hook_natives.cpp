// The native methods of sunda.Hook. They are registered, as JDK 24 and later warn of methods that
// bind by name.
#include <jni.h>
#include <jvmti.h>

#include <array>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "hook/patch_pipeline.h"

namespace sunda {
namespace {

std::vector<uint8_t> copy_of(JNIEnv* env, jbyteArray array) {
  const jsize length = env->GetArrayLength(array);
  std::vector<uint8_t> bytes(length);
  env->GetByteArrayRegion(array, 0, length, reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

void throw_linkage_error(JNIEnv* env, const std::exception& cause) {
  if (jclass error = env->FindClass("java/lang/LinkageError")) env->ThrowNew(error, cause.what());
}

/// Unlike a retransformation, a redefinition is what later agents start from. So the patch lasts
/// without a class-file hook, which would slow the loading of every class.
void redefine(JNIEnv* env, jclass klass, const std::vector<uint8_t>& bytes) {
  JavaVM* vm = nullptr;
  jvmtiEnv* jvmti = nullptr;
  if (env->GetJavaVM(&vm) != JNI_OK ||
      vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
    throw std::runtime_error("this JVM has no JVMTI");
  }
  jvmtiCapabilities capabilities{};
  capabilities.can_redefine_classes = 1;
  const jvmtiClassDefinition definition{klass, static_cast<jint>(bytes.size()), bytes.data()};
  jvmtiError error = jvmti->AddCapabilities(&capabilities);
  if (error == JVMTI_ERROR_NONE) error = jvmti->RedefineClasses(1, &definition);
  jvmti->DisposeEnvironment();
  if (error != JVMTI_ERROR_NONE) {
    throw std::runtime_error("AbstractPipeline cannot be redefined: JVMTI error " +
                             std::to_string(error));
  }
}

void JNICALL define(JNIEnv* env, jclass /*hook*/, jbyteArray class_file) {
  try {
    const std::vector<uint8_t> bytes = copy_of(env, class_file);
    env->DefineClass(nullptr, nullptr, reinterpret_cast<const jbyte*>(bytes.data()),
                     static_cast<jsize>(bytes.size()));
  } catch (const std::exception& error) {
    throw_linkage_error(env, error);
  }
}

void JNICALL patch(JNIEnv* env, jclass /*hook*/, jclass pipeline, jbyteArray class_file) {
  try {
    redefine(env, pipeline, patch_pipeline(copy_of(env, class_file)));
  } catch (const std::exception& error) {
    throw_linkage_error(env, error);
  }
}

jobject JNICALL call(JNIEnv* env, jclass /*hook*/, jstring name, jobject argument) {
  jclass control = env->FindClass("java/util/stream/SundaControl");
  const char* text = control == nullptr ? nullptr : env->GetStringUTFChars(name, nullptr);
  if (text == nullptr) return nullptr;
  jmethodID method =
      env->GetStaticMethodID(control, text, "(Ljava/lang/Object;)Ljava/lang/Object;");
  env->ReleaseStringUTFChars(name, text);
  return method == nullptr ? nullptr : env->CallStaticObjectMethod(control, method, argument);
}

template <typename Function>
JNINativeMethod native(const char* name, const char* descriptor, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(descriptor),
          reinterpret_cast<void*>(function)};
}

}  // namespace
}  // namespace sunda

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) != JNI_OK) return JNI_ERR;
  const std::array methods = {
      sunda::native("define", "([B)V", sunda::define),
      sunda::native("patch", "(Ljava/lang/Class;[B)V", sunda::patch),
      sunda::native("call", "(Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/Object;",
                    sunda::call),
  };
  jclass hook = env->FindClass("sunda/Hook");
  const bool registered =
      hook != nullptr && env->RegisterNatives(hook, methods.data(), methods.size()) == JNI_OK;
  return registered ? JNI_VERSION_10 : JNI_ERR;
}
