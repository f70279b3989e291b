// Adds classes to the boot loader, and changes one that is there. Both functions throw
// std::runtime_error if they fail, and may then leave a Java exception pending that says more.
#pragma once
#include <jni.h>

#include <cstdint>
#include <vector>

#include "classfile/class_file.h"

namespace sunda {

/// Defines each class of an uncompressed jar, supertypes first.
void define_classes(JNIEnv* env, Bytes jar);

/// Replaces a loaded class with what `rewrite` makes of its class file, for good: other agents'
/// retransformations start from the result.
void rewrite_class(JNIEnv* env, jclass klass, std::vector<uint8_t> (*rewrite)(Bytes));

}  // namespace sunda
