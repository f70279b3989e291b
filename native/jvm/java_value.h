// Java values of any kind, and JNI's typed accessors chosen by `Kind`.
#pragma once
#include <jni.h>

#include <cstdint>

#include "classfile/model.h"

namespace sunda {

/// A primitive or a reference; the member that does not apply is zero.
struct JavaValue {
  int64_t bits = 0;  ///< As `Instruction::bits`. Of an int or float only the low 32 are read.
  jobject object = nullptr;
};

/// `to_jni` narrows as a store does, and `from_jni` extends as a load does.
jvalue to_jni(Kind kind, JavaValue value);
JavaValue from_jni(Kind kind, jvalue value);

/// `object` is ignored for a static field, whose class these do not initialise. A volatile field is
/// accessed as one. A reference that is read is a new local reference.
JavaValue get_field(JNIEnv* env, jobject object, const Field& field);
void set_field(JNIEnv* env, jobject object, const Field& field, JavaValue value);

/// `kind` is exactly the element's. These throw JavaException for a bad index, store or length.
JavaValue get_element(JNIEnv* env, Kind kind, jobject array, int32_t index);
void set_element(JNIEnv* env, Kind kind, jobject array, int32_t index, JavaValue value);
jarray new_array(JNIEnv* env, const Class& array_class, int32_t length);

enum class Dispatch : uint8_t { kStatic, kVirtual, kExact };

/// Calls `method`, whose class it does not initialise. `arguments` start with the receiver, if
/// there is one, which is not null. Throws JavaException.
JavaValue call_method(JNIEnv* env, const Method& method, Dispatch dispatch,
                      const jvalue* arguments);

/// Between a value and an Object: a primitive's box, or a reference as it is. Throw JavaException.
/// What is unboxed is exactly the box of `kind`.
jobject box(JNIEnv* env, Kind kind, JavaValue value);
JavaValue unbox(JNIEnv* env, Kind kind, jobject object);

}  // namespace sunda
