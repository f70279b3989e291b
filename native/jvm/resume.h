// Finishes, on the JVM, the frames that an item left a kernel with.
#pragma once
#include <jni.h>

#include <span>
#include <vector>

#include "classfile/model.h"
#include "jvm/java_value.h"

namespace sunda {

struct ResumedFrame {
  const Method* method = nullptr;
  int pc = 0;
  /// One for each slot: a long or double is followed by an unused one. Dead slots are zero, and
  /// dead locals at the end may be left out. References are of any kind, and stay the caller's.
  std::vector<JavaValue> locals = {}, stack = {};
};

/// Interprets `frames` until the outermost returns; the methods that they call run on the JVM.
///
/// Requires: the outermost frame is first. The last is about to run its instruction, and the others
///           wait in theirs, a call, with its arguments popped. No frame holds a monitor. Objects
///           whose constructors have not finished come from `AllocObject`.
/// Returns:  the outermost frame's result; a reference is a new local reference.
/// Throws:   JavaException if an exception escapes. Its stack trace shows the resumed frames.
JavaValue resume(JNIEnv* env, std::span<const ResumedFrame> frames);

}  // namespace sunda
