// The elements of Java's primitive arrays, copied or in place.
#pragma once
#include <jni.h>

#include <cstddef>
#include <memory>

#include "program/array_table.h"

namespace sunda {

/// The arrays in a Java `Object[]`. If `table` is a local reference, it is this thread's.
/// It may be null if there are no arrays.
std::unique_ptr<ArrayTable> java_arrays(JNIEnv* env, jobjectArray table);

/// Whether this JVM, as its heap is now, lets a kernel work in place on so many arrays.
bool may_pin(JNIEnv* env, size_t arrays);

}  // namespace sunda
