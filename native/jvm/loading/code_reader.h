// Gets from the JVM the code that a class runs now, with other agents' changes.
#pragma once
#include <jni.h>

#include <memory>

#include "classfile/loaded_class.h"

namespace sunda {

/// Has no methods if the JVM will not give them in full.
std::unique_ptr<ClassCode> read_class_code(JNIEnv* env, const LoadedClass& klass);

/// Whether this thread is inside `read_class_code` for `klass`. To class file hooks that looks like
/// a retransformation, but it changes nothing.
bool is_reading_code_of(JNIEnv* env, jclass klass);

}  // namespace sunda
