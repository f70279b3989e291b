// Gets from the JVM the code that a class runs now, with other agents' changes.
#pragma once
#include <jni.h>

#include <memory>

#include "classfile/loaded_class.h"

namespace sunda {

/// Has no methods if the JVM will not give them in full.
std::unique_ptr<ClassCode> read_class_code(JNIEnv* env, const LoadedClass& klass);

}  // namespace sunda
