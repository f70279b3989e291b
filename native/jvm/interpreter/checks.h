// The JVM's run-time checks. Each raises Java's exception, with HotSpot's message but for a null
// failure's, and throws JavaException.
#pragma once
#include <jni.h>

#include <cstdint>

#include "classfile/model.h"
#include "jvm/interpreter/frame.h"

namespace sunda {

/// `object` is the one that the frame's instruction uses.
void check_not_null(JNIEnv* env, const Frame& frame, jobject object);
void check_index(JNIEnv* env, jobject array, int32_t index);
void check_array_store(JNIEnv* env, jobject array, jobject value);
void check_length(JNIEnv* env, int32_t length);
void check_divisor(JNIEnv* env, int64_t divisor);
/// `object` is not null.
void check_cast(JNIEnv* env, jobject object, const Class& target);
/// `receiver` is not null. The verifier does not check that it implements an interface.
void check_receiver(JNIEnv* env, jobject receiver, const Method& method);
void check_instantiable(JNIEnv* env, const Class& klass);

}  // namespace sunda
