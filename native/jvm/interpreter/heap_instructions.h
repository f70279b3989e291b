#pragma once
#include <jni.h>

#include "jvm/interpreter/frame.h"

namespace sunda {

/// Runs the frame's instruction, which is about constants, fields, arrays, classes or monitors, and
/// leaves `pc` alone. Throws JavaException or LinkageError.
void run_heap_instruction(JNIEnv* env, Frame& frame);

}  // namespace sunda
