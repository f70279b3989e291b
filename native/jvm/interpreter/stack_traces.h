#pragma once
#include <jni.h>

#include <span>

#include "jvm/interpreter/frame.h"
#include "jvm/jni_support.h"

namespace sunda {

/// The JVM cannot see interpreted frames, so a stack trace that it takes goes straight from what
/// the interpreter called to what called the interpreter. This puts the missing frames between.
/// One instance serves one run of the interpreter.
class TraceSplicer {
 public:
  explicit TraceSplicer(JNIEnv* env) : env_(env) {}

  /// Mends `throwable` and its causes and suppressed exceptions, but only traces that were taken
  /// under the instruction now running. No exception may be pending, and none is left.
  void splice(jobject throwable, std::span<const Frame> frames);

 private:
  void splice_related(jobject throwable, std::span<const Frame> frames, int& budget);
  void splice_one(jobject throwable, std::span<const Frame> frames);
  /// How many elements of `trace` lie above the interpreter, or -1 if it is not one to mend.
  jsize depth_above_interpreter(jobjectArray trace);

  JNIEnv* env_;
  GlobalRef base_;  ///< The trace of what called the interpreter.
};

}  // namespace sunda
