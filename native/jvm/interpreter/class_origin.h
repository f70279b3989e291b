// A class's loader and module, as messages and stack traces show them. Throws JavaException.
#pragma once
#include <jni.h>

#include <string>

#include "classfile/model.h"

namespace sunda {

/// Local references to strings, each null if there is no such name.
struct ClassOrigin {
  jobject loader_name = nullptr, module_name = nullptr, module_version = nullptr;
};

ClassOrigin origin_of(JNIEnv* env, const Class& klass);

/// "module java.base of loader 'bootstrap'"
std::string describe_origin(JNIEnv* env, const Class& klass);

}  // namespace sunda
