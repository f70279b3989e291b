// What the native methods of the engine's bridge classes share.
#pragma once
#include <jni.h>

#include <memory>
#include <utility>
#include <vector>

#include "jvm/jni_support.h"
#include "support/refusal.h"

/// Declares the native method `method` of the bridge class `owner`.
#define SUNDA_NATIVE(result, owner, method) \
  extern "C" JNIEXPORT result JNICALL Java_java_util_stream_##owner##_##method

namespace sunda {

/// As `jni_boundary`, but a Refusal becomes a SundaEngineRefusal.
template <class Body>
auto bridge_call(JNIEnv* env, Body&& body) noexcept -> decltype(body()) {
  return jni_boundary(env, [&]() -> decltype(body()) {
    try {
      return body();
    } catch (const Refusal& refusal) {
      throw_java(env, "java/util/stream/SundaEngineRefusal", refusal.what());
    }
  });
}

template <class T>
jlong to_jlong(T* pointer) {
  return reinterpret_cast<jlong>(pointer);
}

template <class T>
T* from_jlong(jlong address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline std::vector<jint> to_vector(JNIEnv* env, jintArray array, jsize count) {
  std::vector<jint> words(count);
  env->GetIntArrayRegion(array, 0, count, words.data());
  return words;
}

/// The address for a new SundaEngineHandle, which shares the object until it is collected.
inline jlong new_handle(std::shared_ptr<void> object) {
  return to_jlong(new std::shared_ptr<void>(std::move(object)));
}

const std::shared_ptr<void>& handle_target(JNIEnv* env, jobject handle);

template <class T>
std::shared_ptr<T> from_handle(JNIEnv* env, jobject handle) {
  return std::static_pointer_cast<T>(handle_target(env, handle));
}

}  // namespace sunda
