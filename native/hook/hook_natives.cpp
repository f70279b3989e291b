// The native methods of sunda.Hook. They are registered, as JDK 24 and later warn of methods that
// bind by name.
#include <jni.h>

#include <array>
#include <exception>
#include <vector>

#include "hook/boot_classes.h"
#include "hook/patch_pipeline.h"
#include "hook/unpack.h"

namespace sunda {
namespace {

constexpr const char* kControlClass = "java/util/stream/SundaControl";

std::vector<uint8_t> copy_of(JNIEnv* env, jbyteArray array) {
  const jsize length = env->GetArrayLength(array);
  std::vector<uint8_t> bytes(length);
  env->GetByteArrayRegion(array, 0, length, reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

void throw_linkage_error(JNIEnv* env, const std::exception& cause) {
  if (env->ExceptionCheck()) return;
  if (jclass error = env->FindClass("java/lang/LinkageError")) env->ThrowNew(error, cause.what());
}

jboolean JNICALL define_bridge(JNIEnv* env, jclass /*hook*/, jbyteArray jar) {
  if (env->FindClass(kControlClass) != nullptr) return JNI_FALSE;
  env->ExceptionClear();
  try {
    define_classes(env, copy_of(env, jar));
  } catch (const std::exception& error) {
    throw_linkage_error(env, error);
  }
  return JNI_TRUE;
}

void JNICALL patch(JNIEnv* env, jclass /*hook*/) {
  jclass pipeline = env->FindClass("java/util/stream/AbstractPipeline");
  try {
    if (pipeline != nullptr) rewrite_class(env, pipeline, patch_pipeline);
  } catch (const std::exception& error) {
    throw_linkage_error(env, error);
  }
}

void JNICALL unpack_library(JNIEnv* env, jclass /*hook*/, jobject from, jobject to) {
  try {
    unpack(env, from, to);
  } catch (const std::exception& error) {
    throw_linkage_error(env, error);
  }
}

jobject JNICALL call(JNIEnv* env, jclass /*hook*/, jstring name, jobject argument) {
  jclass control = env->FindClass(kControlClass);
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
      sunda::native("defineBridge", "([B)Z", sunda::define_bridge),
      sunda::native("patchPipeline", "()V", sunda::patch),
      sunda::native("unpack", "(Ljava/io/InputStream;Ljava/io/OutputStream;)V",
                    sunda::unpack_library),
      sunda::native("call", "(Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/Object;",
                    sunda::call),
  };
  jclass hook = env->FindClass("sunda/Hook");
  const bool registered =
      hook != nullptr && env->RegisterNatives(hook, methods.data(), methods.size()) == JNI_OK;
  return registered ? JNI_VERSION_10 : JNI_ERR;
}
